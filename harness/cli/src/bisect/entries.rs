//! Kinds of failure, and the `known_bugs` entries that describe them.

use std::{
    cmp::{Ordering, Reverse},
    fmt,
};

use indexmap::IndexMap;
use regex::regex;
use serde_json::{Value, json};
use tfconform_format::{
    scenario::{Check, StepRef},
    yaml,
};
use tfconform_judge::judge::Failure;

use super::bisection::{Bisection, Candidates};
use crate::flips::{self, Known, Seen};

/// All that a `known_bugs` entry says about a failure. Two failures are of one kind if one entry describes both.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct FailureKind {
    step: Option<usize>,
    check: Check,
    message: Option<String>,
}

impl FailureKind {
    pub fn of(failure: &Failure) -> Self {
        // The wordiest part of an error is the one that says what went wrong, but for the engine's prose about a crash.
        let lines = failure.evidence.iter().flat_map(|text| text.lines());
        let panic = lines.clone().find_map(|line| Some(&line[line.find("panic: ")?..]));
        // What an error is cut at. A message is matched before redaction, so it can hold no `<placeholder>`, and the
        // API server lists causes in any order, so it cannot reach from one into the next.
        let breaks = regex!(r"\n|<[a-z -]+>|[:,] ");
        let parts = lines.filter(|_| panic.is_none()).chain(panic).flat_map(|line| breaks.split(line));
        let parts = parts.map(|part| unlisted(part.trim())).filter(|part| !part.is_empty());
        let message = parts.min_by_key(|part| Reverse(part.split_whitespace().count()));
        Self { step: failure.step, check: failure.check, message: message.map(str::to_owned) }
    }
}

/// Without the bracket that the first or the last of a list of causes has beside it.
fn unlisted(part: &str) -> &str {
    match part.matches('[').count().cmp(&part.matches(']').count()) {
        Ordering::Greater => part.strip_prefix('['),
        Ordering::Less => part.strip_suffix(']'),
        Ordering::Equal => None,
    }
    .unwrap_or(part)
}

impl fmt::Display for FailureKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.step {
            Some(number) => write!(f, "step {number} ({})", self.check)?,
            None => write!(f, "the final destroy ({})", self.check)?,
        }
        self.message.iter().try_for_each(|message| write!(f, ": {message}"))
    }
}

/// YAML to paste into the scenario, if anything failed. Each range begins and ends at a release that was seen to fail.
pub fn known_bugs(bisection: &Bisection, known: &Known<FailureKind>) -> Option<String> {
    let mut ranges: IndexMap<FailureKind, Vec<String>> = IndexMap::new();
    for stretch in flips::judged(known).chunk_by(|a, b| known[*a] == known[*b]) {
        let (first, last) = (stretch[0], stretch[stretch.len() - 1]);
        let Some(Seen::Fail(kind)) = &known[first] else { continue };
        ranges.entry(kind.clone()).or_default().push(match &bisection.candidates {
            Candidates::Commits { .. } => "*".to_owned(),
            Candidates::Releases(all) => {
                let newest = (&bisection.cell.provider.profile.pinned).max(&all[all.len() - 1]);
                flips::range(&all[first], &all[last], newest)
            }
        });
    }
    let entries: Vec<Value> = ranges.into_iter().map(|(kind, ranges)| entry(bisection, kind, ranges)).collect();
    // Indented as the suite's scenarios are, so that an entry can also go under a `known_bugs` that is there already.
    let indented: String = yaml::write(&json!(entries)).lines().map(|line| format!("\n  {line}")).collect();
    (!entries.is_empty()).then(|| format!("known_bugs:{indented}"))
}

fn entry(bisection: &Bisection, FailureKind { step, check, message }: FailureKind, mut ranges: Vec<String>) -> Value {
    ranges.dedup();
    let mut entry = json!({
        "provider": bisection.cell.provider.profile.source,
        "version": if let [only] = ranges.as_slice() { json!(only) } else { json!(ranges) },
        "step": StepRef::of(step, &bisection.cell.scenario.steps),
        "check": check,
    });
    if let Some(message) = message {
        entry["message"] = message.into();
    }
    entry
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::one_cause(
        &[r#"Failure: "web" is invalid: [a.b: Required value, c[0].d: may not be set beside e]"#],
        Some("may not be set beside e")
    )]
    #[case::no_placeholder(&["cannot read <namespace>/web from the server"], Some("/web from the server"))]
    #[case::a_panic(
        &["Plugin did not respond: The plugin failed to respond to the call", "panic: interface conversion: nil"],
        Some("interface conversion")
    )]
    #[case::a_field(&["spec.ports[0]", "zone"], Some("spec.ports[0]"))]
    #[case::nothing(&[], None)]
    fn the_message_is_a_distinctive_part_of_the_evidence(#[case] evidence: &[&str], #[case] expected: Option<&str>) {
        let evidence = evidence.iter().map(|text| (*text).to_owned()).collect();
        let failure = Failure { step: Some(1), check: Check::Succeeds, message: String::new(), evidence };
        assert_eq!(FailureKind::of(&failure).message.as_deref(), expected);
    }
}
