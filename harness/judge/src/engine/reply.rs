//! What an engine command said.

use std::time::Duration;

use regex::regex;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tfconform_base::{Context, Result};

use super::{Crash, Diagnostic, ProcessEnd};

/// Our own doing, on every command.
const OVERRIDE_WARNING: &str = "Provider development overrides are in effect";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Reply {
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// Set if a provider's process ended in the middle of the command.
    pub provider_end: Option<ProcessEnd>,
    pub timed_out: Option<TimeOut>,
    /// Whether a plan would change a resource. A changed output or a data source's read is no change.
    pub changes: bool,
    /// The addresses of the resources that a plan would change. A plan that fails has those that it got to.
    #[serde(skip)]
    pub planned: Vec<String>,
    /// All that the command printed.
    #[serde(skip)]
    pub stdout: String,
    #[serde(skip)]
    pub stderr: String,
}

/// The command was cut off.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TimeOut {
    pub limit: Duration,
    /// For how long the engine had reported no progress.
    pub quiet: Duration,
    /// The call to a provider whose answer the engine was waiting for.
    pub open_call: Option<String>,
    /// The resources whose refresh or apply had begun, and not ended.
    #[serde(default)]
    pub open_resources: Vec<String>,
}

/// The resources that were still at work when an engine's events ended.
pub fn open_resources(stdout: &str) -> Vec<String> {
    let mut open = indexmap::IndexSet::new();
    for event in stdout.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok()) {
        let Some(address) = event["hook"]["resource"]["addr"].as_str().map(str::to_owned) else { continue };
        match event["type"].as_str().unwrap_or_default() {
            "apply_start" | "refresh_start" => open.insert(address),
            "apply_complete" | "apply_errored" | "refresh_complete" => open.swap_remove(&address),
            _ => false,
        };
    }
    open.into_iter().collect()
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
    #[serde(default)]
    resource: serde_json::Value,
    action: String,
}

impl Reply {
    pub fn from_events(stdout: &str, stderr: &str) -> Self {
        // Errors from before the engine has read its flags come as text.
        let mut reply = Self::from_text("", stderr);
        for event in stdout.lines().filter_map(|line| serde_json::from_str::<Event>(line).ok()) {
            let is_harmless =
                |change: &PlannedChange| ["noop", "read", "import", "move"].contains(&change.action.as_str());
            if event.kind == "planned_change" && !event.change.as_ref().is_some_and(is_harmless) {
                reply.changes = true;
                reply
                    .planned
                    .extend(event.change.and_then(|change| change.resource["addr"].as_str().map(str::to_owned)));
            }
            reply.add(event.diagnostic, stderr);
        }
        reply
    }

    pub fn from_text(stdout: &str, stderr: &str) -> Self {
        let headline_pattern = regex!(r"(?m)^(Error|Warning): |^Stack trace from the ");
        let log_line = regex!(r"(?m)^\d{4}-\d\d-\d\dT\S+ \[[A-Z]+\].*\n(?:  .*\n)*");
        let mut reply = Self::default();
        for text in [stdout, &log_line.replace_all(stderr, "")] {
            let severities = headline_pattern
                .captures_iter(text)
                .map(|headline| headline.get(1).map(|word| word.as_str().to_lowercase()));
            for (severity, block) in severities.zip(headline_pattern.split(text).skip(1)) {
                // The stack trace is followed by a headline of its own, which says nothing more.
                let wanted = severity.filter(|_| !block.contains("plugin crashed!"));
                reply.add(wanted.map(|severity| Diagnostic::from_text(severity, block)), stderr);
            }
        }
        reply
    }

    fn add(&mut self, diagnostic: Option<Diagnostic>, stderr: &str) {
        match diagnostic {
            Some(error) if error.severity == "error" => {
                if error.lost_provider() {
                    self.provider_end.get_or_insert_with(|| ProcessEnd::of(None, stderr));
                }
                self.errors.push(error);
            }
            Some(warning) if warning.summary != OVERRIDE_WARNING => self.warnings.push(warning),
            _ => {}
        }
    }

    pub fn failed(&self) -> bool {
        !self.errors.is_empty() || self.provider_end.is_some() || self.timed_out.is_some()
    }

    pub fn crash(&self) -> Option<&Crash> {
        if let Some(ProcessEnd::Crashed(crash)) = &self.provider_end { Some(crash) } else { None }
    }

    /// Adds what a later command of the same step said.
    pub fn extend(&mut self, later: Self) {
        self.errors.extend(later.errors);
        self.warnings.extend(later.warnings);
        self.changes |= later.changes;
        self.planned.extend(later.planned);
        self.provider_end = self.provider_end.take().or(later.provider_end);
        self.timed_out = self.timed_out.take().or(later.timed_out);
    }
}

/// Reads the JSON that a command printed, such as a plan or the state.
pub fn document<T: DeserializeOwned>(printed: &str) -> Result<T> {
    serde_json::from_str(printed).context("cannot read the JSON that the engine printed")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapped_text_becomes_diagnostics() {
        let stderr = "\nError: Cannot import\n\n  with t.a,\n  on main.tf line 2, in resource \"t\" \"a\":\n   2: x\n\n\
            The object does\nnot exist.\n\nError: Second\n";
        let reply = Reply::from_text(&format!("Warning: {OVERRIDE_WARNING}\n\nAs asked.\n"), stderr);
        let [first, second] = &reply.errors[..] else { panic!("{reply:?}") };
        assert_eq!([first.to_string(), second.to_string()], ["Cannot import: The object does not exist.", "Second"]);
        assert_eq!((first.address.as_deref(), first.block()), (Some("t.a"), vec!["resource", "t", "a"]));
        assert!(reply.warnings.is_empty() && second.range.is_none());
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
