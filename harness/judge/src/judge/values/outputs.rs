//! Outputs that an apply leaves out of date. An engine may keep the value that an output had in the plan, so an output
//! is wrong if the provider planned one value and then made another.

use serde_json::Value;
use tfconform_base::json::{self, Difference};
use tfconform_format::{hcl::Address, scenario::Check};

use crate::{engine::ResourceChange, judge::Fault, trace::StepTrace};

/// Whether an output of the step's plan holds a value that the apply did not keep. Only the next plan can say more.
pub fn may_have_stale_output(step: &StepTrace) -> bool {
    let outputs = || step.plan().into_iter().flat_map(|plan| plan.outputs());
    let is_shown = |value: &Value| outputs().any(|(_, output)| holds(&output.after, value));
    outputs().next().is_some() && not_as_planned(step).any(|(_, it)| it.left.as_ref().is_some_and(is_shown))
}

/// The outputs that the next plan takes from such a value to the one that the apply made.
pub fn stale_outputs(step: &StepTrace) -> Vec<Fault> {
    let Some(next) = step.next_plan.as_ref().and_then(|work| work.plan.as_ref()) else { return Vec::new() };
    let sources = || step.state.iter().filter(|(address, _)| is_data_source(address));
    let mut found = Vec::new();
    for (name, output) in next.outputs() {
        let moves = scalar_changes(&output.before, &output.after);
        let is_cause = |it: &Difference| moves.iter().any(|own| (&own.left, &own.right) == (&it.left, &it.right));
        for (change, Difference { path, left, right }) in not_as_planned(step).filter(|(_, it)| is_cause(it)) {
            let (address, [planned, made]) = (&change.address, [left, right].map(Option::unwrap_or_default));
            // A data source that was read before the apply rightly has the old value.
            if !sources().any(|(_, state)| holds(state, &planned)) {
                let text = format!(
                    "{address}: the output {name} is out of date, since {path} is {planned} in the plan and {made} after the apply"
                );
                let general = format!("{}.{}", change.resource_type, path.keys().join("."));
                found.push(Fault::of_resource(Check::Reads, address, text).with([path.to_string(), general]));
            }
        }
    }
    found
}

pub fn is_data_source(address: &str) -> bool {
    Address::parse(address).and_then(|it| it.header()).is_some_and(|header| header[0] == "data")
}

fn holds(whole: &Value, scalar: &Value) -> bool {
    json::descendants(whole).any(|part| part == scalar)
}

fn not_as_planned(step: &StepTrace) -> impl Iterator<Item = (&ResourceChange, Difference)> {
    step.plan().into_iter().flat_map(|plan| plan.changes()).flat_map(|change| {
        let changes = step.state.get(&change.address).map(|state| scalar_changes(&change.values.after, state));
        changes.into_iter().flatten().map(move |difference| (change, difference))
    })
}

fn scalar_changes(old: &Value, new: &Value) -> Vec<Difference> {
    let is_scalar = |value: &Option<Value>| matches!(value, Some(Value::Bool(_) | Value::Number(_) | Value::String(_)));
    json::differences(old, new).into_iter().filter(|it| is_scalar(&it.left) && is_scalar(&it.right)).collect()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::json;

    use super::*;

    #[rstest]
    #[case::follows_the_attribute(json!([1, 2]), json!({}), 1)]
    #[case::stays(json!([1, 1]), json!({}), 0)]
    #[case::changes_for_another_reason(json!([1, 7]), json!({}), 0)]
    #[case::may_come_from_a_data_source(json!([1, 2]), json!({"generation": 1}), 0)]
    fn an_output_is_stale_if_it_follows_a_wrong_plan(#[case] next: Value, #[case] read: Value, #[case] faults: usize) {
        let change = json!({"address": "t.a", "mode": "managed", "type": "t", "change": {"after": {"revision": 1}}});
        let step = serde_json::from_value(json!({
            "work": {"plan": {"resource_changes": [change], "output_changes": {"out": {"after": 1}}}},
            "state": {"t.a": {"revision": 2}, "data.t.a": read},
            "next_plan": {"plan": {"output_changes": {"out": {"before": next[0], "after": next[1]}}}},
        }))
        .unwrap();
        assert!(may_have_stale_output(&step));
        assert_eq!(stale_outputs(&step).len(), faults);
    }
}
