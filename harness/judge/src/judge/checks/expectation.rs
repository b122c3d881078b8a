//! `expectation`: a step's `expect`, `error`, `warning`, `meanwhile`, `fault` or `assert` is met.

use serde_json::Value;
use tfconform_base::json::{self, FieldPath, Segment};
use tfconform_format::{
    hcl::Address,
    program::{Errors, Wanted},
    scenario::{Action, Check, Expect, OneOrMany},
};

use crate::{
    engine::{Plan, ResourceChange, changed_attributes, replace_paths},
    judge::{
        Fault, Finding, Subject, blame,
        matching::{self, Kind, Lists, Mismatch},
    },
    trace::{Observation, StepTrace},
};

pub fn findings(_: &[StepTrace], step: &StepTrace) -> Vec<Finding> {
    let actions = step.plan().zip(step.expected.actions.as_ref()).map(|(plan, expect)| of_actions(plan, expect));
    let observed = step.observation.iter().flat_map(of_observation);
    of_reply(step).into_iter().chain(actions.into_iter().flatten()).chain(observed).map(Finding::Fault).collect()
}

/// What should have happened during the step's commands. A step that ended early owes none of it.
fn of_reply(step: &StepTrace) -> Vec<Fault> {
    let (expected, Some(work)) = (&step.expected, &step.work) else { return Vec::new() };
    let goes_on_after_error = matches!(expected.errors, Errors::Required(_) | Errors::Any);
    if !step.obstacles.is_empty() || (work.reply.failed() && !goes_on_after_error) {
        return Vec::new();
    }
    let texts = [
        match &expected.errors {
            Errors::Required(text) if !work.reply.failed() => {
                Some(format!("expected the error \"{text}\", but the step succeeded"))
            }
            _ => None,
        },
        (expected.warning.as_ref().filter(|text| !blame::mentions(&work.reply.warnings, text)))
            .map(|text| format!("expected the warning \"{text}\", but there was none such")),
        step.fault_never_fired.then(|| "the fault never fired: the provider sent no such request".into()),
        step.meanwhile_never_ran.then(|| "`meanwhile` never ran: the provider did not wait after a write".into()),
    ];
    texts.into_iter().flatten().map(|text| Fault::new(Check::Expectation, Subject::Step, text)).collect()
}

pub fn allowed<'a>(expect: &'a Expect, instance: &str) -> Option<&'a OneOrMany<Action>> {
    match expect {
        Expect::All(actions) => Some(actions),
        Expect::Each(resources) => {
            let covering = resources.iter().filter(|(address, _)| Address::covers(address, instance));
            covering.max_by_key(|(address, _)| address.len()).map(|(_, actions)| actions)
        }
    }
}

/// A fault of a planned change, whose paths are evidence.
pub fn of_change(check: Check, change: &ResourceChange, text: String) -> Fault {
    let changed = changed_attributes(change).into_iter().map(|attribute| attribute.path);
    Fault::of_resource(check, &change.address, text).with(replace_paths(change)).with(changed)
}

fn of_actions(plan: &Plan, expect: &Expect) -> Vec<Fault> {
    let wrong = plan.changes().filter_map(|change| {
        let actions = allowed(expect, &change.address).filter(|actions| !actions.contains(&change.action()))?;
        let text = format!("expected {actions} for {}, but the plan is {}", change.address, change.action());
        let paths =
            Vec::from_iter(changed_attributes(change).iter().take(8).map(|attribute| attribute.path.to_string()));
        let detail =
            (change.action() == Action::Update && !paths.is_empty()).then(|| format!(": {}", paths.join(", ")));
        Some(Fault { detail, ..of_change(Check::Expectation, change, text) })
    });
    let missing = match expect {
        Expect::All(actions) if plan.changes().next().is_none() && !actions.contains(&Action::NoOp) => {
            let text = format!("expected {actions}, but the plan has no resource");
            vec![Fault::new(Check::Expectation, Subject::Step, text)]
        }
        Expect::All(_) => Vec::new(),
        Expect::Each(resources) => (resources.iter())
            .filter(|(address, _)| !plan.changes().any(|change| Address::covers(address, &change.address)))
            .map(|(address, actions)| {
                let text = format!("expected {actions} for {address}, but it is not in the plan");
                Fault::of_resource(Check::Expectation, address, text)
            })
            .collect(),
    };
    wrong.chain(missing).collect()
}

pub fn observation_holds(observation: &Observation) -> bool {
    of_observation(observation).is_empty()
}

fn of_observation(Observation { subject, wanted, actual, sensitive }: &Observation) -> Vec<Fault> {
    let fault = |text| Fault::new(Check::Expectation, Subject::Resource(subject.clone()), text);
    match (wanted, actual) {
        (Wanted::Absent, None) => Vec::new(),
        (Wanted::Absent, Some(_)) => vec![fault(format!("{subject} exists, but must not")).with([subject])],
        (Wanted::Present { .. }, None) => vec![fault(format!("{subject} does not exist")).with([subject])],
        (Wanted::Present { has, contains, lacks }, Some(actual)) => {
            let mismatches = [(has, Lists::Exact), (contains, Lists::Loose)]
                .into_iter()
                .flat_map(|(pattern, lists)| matching::mismatches(pattern, actual, lists))
                .map(|mismatch| fault(describe(&mismatch, sensitive)).with([mismatch.path]));
            // In a state every unset attribute is null, so a null is not there.
            let present = lacks.iter().filter(|pointer| actual.pointer(pointer).is_some_and(|value| !value.is_null()));
            let present = present.map(|pointer| {
                fault(format!("{pointer} is there, but must not be"))
                    .with([pointer])
                    .with([FieldPath::of_pointer(pointer)])
            });
            mismatches.chain(present).collect()
        }
    }
}

fn describe(Mismatch { path, kind }: &Mismatch, sensitive: &Value) -> String {
    let marks = path.0.iter().fold(sensitive, |marks, segment| match segment {
        _ if *marks == true => marks,
        Segment::Key(key) => &marks[key],
        Segment::Index(index) => &marks[index],
    });
    let is_sensitive = json::descendants(marks).any(|mark| *mark == true);
    let shown = |value: &Value| if is_sensitive { "\"<secret>\"".to_owned() } else { value.to_string() };
    match kind {
        Kind::NoItemLike(item) => format!("{path} has no item that matches {}", shown(item)),
        Kind::Length { actual, wanted } => format!("{path} has {actual} items, not {wanted}"),
        Kind::Value { actual: Value::Null, wanted } => format!("{path} is absent, not {}", shown(wanted)),
        Kind::Value { actual, wanted } => format!("{path} is {}, not {}", shown(actual), shown(wanted)),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn faults(changes: Value, expect: Value) -> usize {
        let plan = serde_json::from_value(json!({"resource_changes": changes})).unwrap();
        of_actions(&plan, &serde_json::from_value(expect).unwrap()).len()
    }

    #[test]
    fn an_expectation_is_never_met_by_default() {
        let only_data = json!([{"address": "data.t.a", "mode": "data", "type": "t", "change": {"actions": ["read"]}}]);
        assert_eq!(faults(only_data.clone(), json!("create")), 1);
        assert_eq!(faults(only_data.clone(), json!({"t.typo": "no-op"})), 1);
        assert_eq!(faults(only_data, json!("no-op")), 0);
    }

    #[test]
    fn an_address_stands_for_its_instances_and_for_no_longer_name() {
        let change = |address, actions| json!({"address": address, "mode": "managed", "type": "t", "change": {"actions": actions}});
        let changes = json!([change("t.a[0]", ["forget", "create"]), change("t.ab", ["create", "delete"])]);
        assert_eq!(faults(changes.clone(), json!({"t.a": "replace"})), 0);
        assert_eq!(faults(changes, json!({"t.a": "update"})), 1);
    }
}
