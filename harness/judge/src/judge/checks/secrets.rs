//! `secrets`: no sensitive input stands unmarked in a plan, where the engine would print it.

use std::collections::BTreeSet;

use serde_json::Value;
use tfconform_base::json::{self, FieldPath};
use tfconform_format::scenario::Check;

use crate::{
    engine::Plan,
    judge::{Fault, Finding},
    trace::StepTrace,
};

/// A shorter value turns up by chance.
const SHORTEST: usize = 6;

pub fn findings(steps: &[StepTrace], step: &StepTrace) -> Vec<Finding> {
    let Some(plan) = step.work.as_ref().and_then(|work| work.plan.as_ref()) else { return Vec::new() };
    // What the configuration also spells out in another place is no secret of the provider's making.
    let is_public = |text: &str| {
        steps.iter().any(|step| step.files.values().map(|file| file.matches(text).count()).sum::<usize>() > 1)
    };
    let inputs = steps.iter().filter_map(StepTrace::plan).flat_map(sensitive_inputs);
    let secrets: Vec<&str> =
        BTreeSet::from_iter(inputs).into_iter().filter(|text| text.len() >= SHORTEST && !is_public(text)).collect();

    let mut found = Vec::new();
    for change in plan.changes().filter(|_| !secrets.is_empty()) {
        let values = &change.values;
        let mut paths = BTreeSet::new();
        for (value, marks) in [(&values.before, &values.before_sensitive), (&values.after, &values.after_sensitive)] {
            unmarked(FieldPath::default(), value, marks, &secrets, &mut paths);
        }
        found.extend(paths.into_iter().map(|path| {
            let text = format!("{}: the plan shows a sensitive value at {path}", change.address);
            Finding::Fault(Fault::of_resource(Check::Secrets, &change.address, text).with([path]))
        }));
    }
    found
}

fn sensitive_inputs(plan: &Plan) -> Vec<&str> {
    let mut found: Vec<&str> =
        plan.sensitive_variables().flat_map(json::descendants).filter_map(Value::as_str).collect();
    plan.changes().for_each(|change| marked(&change.values.after, &change.values.after_sensitive, &mut found));
    found
}

/// An engine marks a whole set of blocks for one attribute in it, so a text counts only if it, or its own map or
/// list, is marked.
fn marked<'a>(value: &'a Value, marks: &Value, found: &mut Vec<&'a str>) {
    match (value, marks) {
        (_, Value::Bool(true)) => {
            found.extend(std::iter::once(value).chain(json::children(value)).filter_map(Value::as_str))
        }
        (_, Value::Object(marks)) => marks.iter().for_each(|(key, marks)| marked(&value[key], marks, found)),
        (Value::Array(list), Value::Array(marks)) => {
            list.iter().zip(marks).for_each(|(item, marks)| marked(item, marks, found))
        }
        _ => {}
    }
}

fn unmarked(path: FieldPath, value: &Value, marks: &Value, secrets: &[&str], found: &mut BTreeSet<FieldPath>) {
    match value {
        _ if *marks == true => {}
        Value::String(text) if secrets.iter().any(|secret| text.contains(secret)) => drop(found.insert(path)),
        Value::Object(map) => {
            map.iter().for_each(|(key, value)| unmarked(path.key(key), value, &marks[key], secrets, found))
        }
        Value::Array(list) => {
            list.iter()
                .enumerate()
                .for_each(|(index, item)| unmarked(path.index(index), item, &marks[index], secrets, found));
        }
        _ => {}
    }
}
