//! What a command said: diagnostics, from JSON events or from wrapped text, and a provider's panic.

use std::{fmt, sync::LazyLock};

use regex::Regex;
use serde::Deserialize;

/// How engines say that a provider's process went away in the middle of a call.
const LOST_PROVIDER: [&str; 2] = ["Plugin did not respond", "Request cancelled"];
/// Our own doing, on every command.
const OVERRIDE_WARNING: &str = "Provider development overrides are in effect";

static PANIC: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)(?:^|provider\S*: )((?:panic|fatal error): .*)$").expect("valid"));
/// An engine's own panic, while it was decoding a provider's answer. OpenTofu leaves out the word "panic".
static UNDECODABLE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?m)^(?:panic: )?(.+)\ngoroutine \d+ \[running\](?s:.*)/internal/plugin6?\.decodeDynamicValue\(";
    Regex::new(pattern).expect("valid")
});
static LOG_LINE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^\d{4}-\d\d-\d\dT\S+ \[[A-Z]+\].*\n(?:  .*\n)*").expect("valid"));
static HEADLINE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^(Error|Warning): |^Stack trace from the ").expect("valid"));

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Diagnostic {
    pub summary: String,
    pub detail: String,
    pub address: Option<String>,
    pub(crate) severity: String,
}

impl Diagnostic {
    pub fn lost_provider(&self) -> bool {
        LOST_PROVIDER.contains(&self.summary.as_str())
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.detail.trim() {
            "" => f.write_str(self.summary.trim()),
            detail => write!(f, "{}: {detail}", self.summary.trim()),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Reply {
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// The provider's panic line, a word that its process ended without one, or how its answer crashed the engine.
    pub crash: Option<String>,
    /// Set by the caller that cut the command off.
    pub timed_out: Option<std::time::Duration>,
    /// Whether a plan would change a resource. A changed output or a data source's read is no change.
    pub changes: bool,
    /// The JSON of a `show`.
    pub(crate) document: String,
}

#[derive(Deserialize)]
struct Event {
    #[serde(rename = "type")]
    kind: String,
    diagnostic: Option<Diagnostic>,
    change: Option<PlannedChange>,
}

#[derive(Deserialize)]
struct PlannedChange {
    action: String,
}

impl Reply {
    pub(super) fn from_events(stdout: &str, stderr: &str) -> Self {
        // Errors from before the engine has read its flags come as text.
        let mut reply = Self::from_text("", stderr);
        for event in stdout.lines().filter_map(|line| serde_json::from_str::<Event>(line).ok()) {
            let harmless = |change: PlannedChange| ["noop", "read", "import", "move"].contains(&change.action.as_str());
            reply.changes |= event.kind == "planned_change" && !event.change.is_some_and(harmless);
            reply.add(event.diagnostic, stderr);
        }
        reply
    }

    pub(super) fn from_text(stdout: &str, stderr: &str) -> Self {
        let mut reply = Self::default();
        for text in [stdout, &LOG_LINE.replace_all(stderr, "")] {
            let severities =
                HEADLINE.captures_iter(text).map(|headline| headline.get(1).map(|word| word.as_str().to_lowercase()));
            for (severity, block) in severities.zip(HEADLINE.split(text).skip(1)) {
                // The stack trace is followed by a headline of its own, which says nothing more.
                let wanted = severity.filter(|_| !block.contains("plugin crashed!"));
                reply.add(wanted.map(|severity| unwrapped(severity, block)), stderr);
            }
        }
        reply
    }

    /// For an engine that panicked. That is the provider's doing only if it sent a value that fits no type.
    pub(super) fn from_engine_panic(stderr: &str) -> Option<Self> {
        let [cause] = UNDECODABLE.captures(stderr)?.extract().1;
        Some(Self { crash: Some(format!("the engine panicked on the provider's answer: {cause}")), ..Self::default() })
    }

    fn add(&mut self, diagnostic: Option<Diagnostic>, stderr: &str) {
        match diagnostic {
            Some(error) if error.severity == "error" => {
                if error.lost_provider() {
                    self.crash.get_or_insert_with(|| panic_line(stderr));
                }
                self.errors.push(error);
            }
            Some(warning) if warning.summary != OVERRIDE_WARNING => self.warnings.push(warning),
            _ => {}
        }
    }

    pub fn failed(&self) -> bool {
        !self.errors.is_empty() || self.crash.is_some() || self.timed_out.is_some()
    }

    /// Adds what a later command of the same step said.
    pub fn extend(&mut self, later: &Self) {
        self.errors.extend_from_slice(&later.errors);
        self.warnings.extend_from_slice(&later.warnings);
        self.crash = self.crash.take().or(later.crash.clone());
        self.timed_out = self.timed_out.or(later.timed_out);
    }

    /// Every error as text, with the panic line and our time-out.
    pub fn failures(&self) -> Vec<String> {
        let timed_out = self.timed_out.map(|limit| format!("timed out after {}", humantime::format_duration(limit)));
        self.errors.iter().map(Diagnostic::to_string).chain(self.crash.clone()).chain(timed_out).collect()
    }
}

/// Why a provider's process ended, from its standard error or from an engine's log of that.
pub fn panic_line(stderr: &str) -> String {
    PANIC
        .captures(stderr)
        .map_or("the provider's process ended with no panic", |found| found.extract::<1>().1[0].trim())
        .to_owned()
}

/// A summary, then paragraphs. The one that quotes the configuration is left out.
fn unwrapped(severity: String, block: &str) -> Diagnostic {
    let (summary, rest) = block.split_once("\n\n").unwrap_or((block, ""));
    let quotes_source = |paragraph: &str| paragraph.starts_with("  on ") || paragraph.starts_with("  with ");
    let one_line = |paragraph: &str| paragraph.split_whitespace().collect::<Vec<_>>().join(" ");
    let paragraphs: Vec<String> =
        rest.split("\n\n").filter(|paragraph| !quotes_source(paragraph)).map(one_line).collect();
    Diagnostic { summary: one_line(summary), detail: paragraphs.join("\n").trim().to_owned(), address: None, severity }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapped_text_becomes_diagnostics() {
        let stderr =
            "\nError: Cannot import\n\n  on main.tf line 2:\n   2: x\n\nThe object does\nnot exist.\n\nError: Second\n";
        let reply = Reply::from_text(&format!("Warning: {OVERRIDE_WARNING}\n\nAs asked.\n"), stderr);
        assert_eq!(reply.failures(), ["Cannot import: The object does not exist.", "Second"]);
        assert!(reply.warnings.is_empty());
    }

    #[test]
    fn an_engines_panic_is_the_providers_only_while_its_answer_is_decoded() {
        let crash = |frame| {
            let stderr = format!("CRASH\n\npanic: bad list\ngoroutine 7 [running]:\nx/internal/{frame}(0x0)\n");
            Reply::from_engine_panic(&stderr).and_then(|reply| reply.crash)
        };
        assert!(crash("plugin6.decodeDynamicValue").unwrap().ends_with("answer: bad list"));
        assert_eq!(crash("command.Run"), None);
    }

    #[test]
    fn only_a_managed_resources_change_counts() {
        let plan = |kind, action| {
            Reply::from_events(&format!(r#"{{"type":"{kind}","change":{{"action":"{action}"}}}}"#), "").changes
        };
        assert!(plan("planned_change", "update"));
        assert!(!plan("planned_change", "read"));
        assert!(!plan("resource_drift", "update"));
    }
}
