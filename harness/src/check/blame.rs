//! Whose fault a failed command is. Only what is left over after these lists is the provider's.

use crate::engine::{Diagnostic, Reply};

/// The machine's faults, wherever in an error they turn up.
const MACHINE: [&str; 9] = [
    "no space left on device",
    "disk quota exceeded",
    "file too large",
    "too many open files",
    "cannot allocate memory",
    "Failed to save state",
    "Failed to write plan file",
    "Error acquiring the state lock",
    "text file busy",
];

/// How the engine's summaries start when it refuses the scenario, with no word from the provider.
const SCENARIO: [&str; 22] = [
    "Reference to undeclared",
    "Call to unknown function",
    "Invalid reference",
    "Duplicate resource",
    "Duplicate data",
    "Duplicate output",
    "Duplicate local value",
    "Duplicate variable",
    "Duplicate provider",
    "Duplicate required providers",
    "Duplicate import",
    "Cycle: ",
    "No value for required variable",
    "Output refers to sensitive values",
    "Inconsistent dependency lock file",
    "Module not installed",
    "Saved plan is stale",
    "Resource already managed by",
    "Invalid target address",
    "Configuration for import target does not exist",
    "Import block target does not exist",
    "resource address \"",
];

const LACKING: [&str; 9] = [
    "Resource Not Implemented",
    "Data Source Not Implemented",
    "Invalid resource type",
    "Invalid data source",
    "Unsupported argument",
    "Unsupported block type",
    "unknown resource type",
    "doesn't support import",
    "Resource Import Not Implemented",
];

/// An engine wraps the cause in the words of whichever part first wanted the schema, and that varies between runs.
const UNLOADABLE: [&str; 7] = [
    "Failed to load plugin schemas",
    "Failed to obtain provider schema",
    "Could not load plugin",
    "failed to read schema for",
    "failed to read provider configuration schema",
    "failed to instantiate provider",
    "failed to retrieve schema from provider",
];

#[derive(Debug, Clone, PartialEq)]
pub enum Blame {
    /// The scenario said that this may or must happen.
    Excused,
    /// Ours, the machine's or the scenario's, and so no statement about the provider.
    NotTheProviders(String),
    /// The provider lacks a resource type or an argument, or this engine cannot load it.
    Lacking(String),
    Provider,
}

/// What a step's options say about errors.
#[derive(Debug, Clone, Copy, Default)]
pub enum Allowed<'a> {
    #[default]
    Nothing,
    Text(&'a str),
    Anything,
}

/// For a reply that failed.
pub fn of(reply: &Reply, allowed: Allowed<'_>) -> Blame {
    let find = |test: &dyn Fn(&Diagnostic) -> bool| reply.errors.iter().find(|error| test(error));
    let summarised = |marks: &[&str]| find(&|error| marks.iter().any(|mark| error.summary.contains(mark)));
    let first_line =
        |error: &Diagnostic| error.to_string().split(" Did you mean").next().unwrap_or_default().to_owned();
    let orderly = reply.crash.is_none() && reply.timed_out.is_none();

    if let Some(error) = find(&|error| MACHINE.iter().any(|mark| error.to_string().contains(mark))) {
        Blame::NotTheProviders(format!("the machine failed the engine: {error}"))
    } else if let Some(error) = summarised(&UNLOADABLE) {
        Blame::Lacking(error.to_string())
    } else if orderly && matches!(allowed, Allowed::Text(text) if mentions(&reply.errors, text)) {
        Blame::Excused
    } else if let Some(error) = summarised(&LACKING).filter(|_| orderly) {
        Blame::Lacking(first_line(error))
    } else if let Some(error) = find(&|error| SCENARIO.iter().any(|mark| error.summary.starts_with(mark))) {
        Blame::NotTheProviders(format!("the engine refused the scenario itself: {error}"))
    } else if orderly && matches!(allowed, Allowed::Anything) {
        Blame::Excused
    } else {
        Blame::Provider
    }
}

pub fn mentions(diagnostics: &[Diagnostic], text: &str) -> bool {
    diagnostics.iter().any(|diagnostic| holds(&diagnostic.to_string(), text))
}

/// Whether `text` holds `part`, with line wrapping undone in both.
pub fn holds(text: &str, part: &str) -> bool {
    let unwrapped = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    unwrapped(text).contains(&unwrapped(part))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reply(summary: &str, detail: &str) -> Reply {
        Reply {
            errors: vec![Diagnostic { summary: summary.into(), detail: detail.into(), ..Diagnostic::default() }],
            ..Reply::default()
        }
    }

    #[test]
    fn an_expected_error_is_matched_across_line_breaks() {
        let refused = reply("Refused", "the field is\n  immutable");
        assert_eq!(of(&refused, Allowed::Text("is immutable")), Blame::Excused);
        assert_eq!(of(&refused, Allowed::Text("is missing")), Blame::Provider);
    }

    #[test]
    fn nothing_excuses_a_crash_a_time_out_or_a_binary_that_does_not_load() {
        let crashed = Reply { crash: Some("panic: x".into()), ..reply("Plugin did not respond", "") };
        let hung = Reply { timed_out: Some(std::time::Duration::ZERO), ..reply("Plugin", "") };
        for allowed in [Allowed::Text("Plugin"), Allowed::Text("plugin"), Allowed::Anything] {
            assert_eq!(of(&crashed, allowed), Blame::Provider);
            assert_eq!(of(&hung, allowed), Blame::Provider);
            for summary in ["Failed to load plugin schemas", "failed to read provider configuration schema: plugin"] {
                assert!(matches!(of(&reply(summary, ""), allowed), Blame::Lacking(_)));
            }
        }
    }

    #[test]
    fn the_machine_and_the_scenario_answer_for_their_own_faults() {
        for error in
            [reply("Failed", "write x: no space left on device"), reply("Reference to undeclared resource", "")]
        {
            assert!(matches!(of(&error, Allowed::Anything), Blame::NotTheProviders(_)));
        }
    }
}
