//! What can be known to be wrong with a scenario before anything runs.

mod contents;
mod steps;

use std::collections::HashSet;

use super::{Check, Configuration, HclFacts, KnownBug, Scenario, Step};
use crate::json::FieldPath;

/// Each problem, with the place in the file that it is about.
pub fn problems(scenario: &Scenario) -> Vec<(FieldPath, String)> {
    let root = FieldPath::default();
    let mut found = Findings { configuration: scenario.first_configuration(), ..Findings::default() };
    found.require(!scenario.steps.is_empty(), &root.key("steps"), "there are no steps; start with `- apply`");
    found.skips(&scenario.skip_checks, &root);
    found.contents(&root);
    if let Some(Err(cause)) = scenario.provider_config.as_deref().map(HclFacts::parse) {
        found.add(&root.key("provider_config"), format!("`provider_config` {cause}"));
    }
    found.source(scenario.requires.provider.as_deref(), &root.key("requires").key("provider"));
    for (index, step) in scenario.steps.iter().enumerate() {
        found.prefix = format!("step {} ", index + 1);
        found.step(step, &root.key("steps").index(index).key(step.verb()));
    }
    found.prefix.clear();
    if let Some(at) = found.pending_import.clone() {
        found.add(&at, "no plan or apply follows this import block, so nothing would be imported; add one");
    }
    if let Some(at) = found.pending_fault.clone() {
        found.add(&at, "no engine step follows this fault, so it would never fire; add one");
    }
    for (index, bug) in scenario.known_bugs.iter().enumerate() {
        found.known_bug(bug, &scenario.steps, &root.key("known_bugs").index(index));
    }
    found.problems
}

#[derive(Default)]
struct Findings {
    problems: Vec<(FieldPath, String)>,
    prefix: String,
    configuration: Configuration,
    /// Names that were manifests at some time: a removed one can still be expected to be deleted, or be absent.
    known: HashSet<String>,
    names: HashSet<String>,
    has_plan: bool,
    pending_import: Option<FieldPath>,
    pending_fault: Option<FieldPath>,
    reported: HashSet<String>,
}

impl Findings {
    fn add(&mut self, at: &FieldPath, message: impl Into<String>) {
        let message = message.into();
        // A fault of the configuration is still there at each later stage.
        if self.reported.insert(message.clone()) {
            self.problems.push((at.clone(), format!("{}{message}", self.prefix)));
        }
    }

    fn require(&mut self, holds: bool, at: &FieldPath, message: impl Into<String>) {
        if !holds {
            self.add(at, message);
        }
    }

    fn skips(&mut self, checks: &[Check], at: &FieldPath) {
        let fine = !checks.contains(&Check::Succeeds);
        self.require(
            fine,
            &at.key("skip_checks"),
            "cannot skip `succeeds`; say what may fail with `error`, `may_error` or `may_fail`",
        );
    }

    fn source(&mut self, source: Option<&str>, at: &FieldPath) {
        let fine = source.is_none_or(|source| source.split('/').filter(|part| !part.is_empty()).count() >= 2);
        self.require(
            fine,
            at,
            format!("\"{}\" is not a provider's source, such as hashicorp/kubernetes", source.unwrap_or_default()),
        );
    }

    fn known_bug(&mut self, bug: &KnownBug, steps: &[Step], at: &FieldPath) {
        self.source(Some(&bug.provider), &at.key("provider"));
        if !(1..=steps.len()).map(Some).chain([None]).any(|number| bug.step.is(number, steps)) {
            let names: String = steps.iter().filter_map(Step::name).map(|name| format!("{name}, ")).collect();
            self.add(
                &at.key("step"),
                format!("a known bug names a step that is not there; use {names}destroy, or 1 to {}", steps.len()),
            );
        }
        self.require(
            bug.check != Check::Succeeds || bug.message.is_some(),
            at,
            "a known bug of `succeeds` needs a `message`: some text of its errors",
        );
        let blank = bug.message.iter().flat_map(|texts| texts.iter()).any(|text| text.trim().is_empty());
        self.require(!blank, &at.key("message"), "an empty `message` would match any failure; give the text");
    }
}
