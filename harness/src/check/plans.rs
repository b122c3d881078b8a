//! The checks on plans: `in-place`, `expect`, and `converges`.

use super::Finding;
use crate::{
    engine::{Change, Plan},
    scenario::{Action, Expect, OneOrMany},
};

/// `expect`, with addresses in place of manifests' names.
pub fn resolve(expect: &Expect, address: impl Fn(&str) -> String) -> Expect {
    match expect {
        Expect::All(_) => expect.clone(),
        Expect::Each(resources) => {
            Expect::Each(resources.iter().map(|(name, actions)| (address(name), actions.clone())).collect())
        }
    }
}

/// An address with no index stands for all of its instances.
fn is_of(change: &Change, address: &str) -> bool {
    change.address.strip_prefix(address).is_some_and(|rest| rest.is_empty() || rest.starts_with('['))
}

fn allowed<'a>(expect: &'a Expect, change: &Change) -> Option<&'a OneOrMany<Action>> {
    match expect {
        Expect::All(actions) => Some(actions),
        Expect::Each(resources) => resources
            .get(&change.address)
            .or_else(|| Some(resources.iter().find(|(address, _)| is_of(change, address))?.1)),
    }
}

fn changed_paths(change: &Change) -> Vec<String> {
    change.attributes().iter().map(|attribute| attribute.path.to_string()).collect()
}

fn finding(change: &Change, text: String) -> Finding {
    Finding::new(
        text,
        std::iter::once(change.address.clone()).chain(change.replace_paths()).chain(changed_paths(change)),
    )
}

pub fn in_place(plan: &Plan, expect: Option<&Expect>) -> Vec<Finding> {
    let may_replace = |change| {
        expect.and_then(|expect| allowed(expect, change)).is_some_and(|actions| actions.contains(&Action::Replace))
    };
    let replaced = plan.changes().filter(|change| change.action() == Action::Replace && !may_replace(change));
    let describe = |change: &Change| {
        let cause =
            Some(change.replace_paths().join(", ")).filter(|paths| !paths.is_empty()).or(change.action_reason.clone());
        finding(
            change,
            format!(
                "{} would be replaced{}",
                change.address,
                cause.map(|cause| format!(": {cause}")).unwrap_or_default()
            ),
        )
    };
    replaced.map(describe).collect()
}

pub fn expected(plan: &Plan, expect: &Expect) -> Vec<Finding> {
    let wrong = plan.changes().filter_map(|change| {
        let actions = allowed(expect, change).filter(|actions| !actions.contains(&change.action()))?;
        Some(finding(change, format!("expected {actions} for {}, but the plan is {}", change.address, change.action())))
    });
    let missing = match expect {
        Expect::All(actions) if plan.changes().next().is_none() && !actions.contains(&Action::NoOp) => {
            vec![Finding::new(format!("expected {actions}, but the plan has no resource"), [])]
        }
        Expect::All(_) => Vec::new(),
        Expect::Each(resources) => (resources
            .iter()
            .filter(|(address, _)| !plan.changes().any(|change| is_of(change, address))))
        .map(|(address, actions)| {
            Finding::new(format!("expected {actions} for {address}, but it is not in the plan"), [address.clone()])
        })
        .collect(),
    };
    wrong.chain(missing).collect()
}

/// For the plan that follows an apply.
pub fn converged(plan: &Plan) -> Vec<Finding> {
    let describe = |change: &Change| {
        let fields = match (change.action(), changed_paths(change)) {
            (Action::Update, paths) if paths.is_empty() => ", although only nulls, unknowns or types differ".into(),
            (Action::Update, paths) => format!(": {}", paths.join(", ")),
            _ => String::new(),
        };
        finding(change, format!("the next plan would {} {}{fields}", change.action(), change.address))
    };
    plan.changes().filter(|change| change.action() != Action::NoOp).map(describe).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn plan(changes: &[(&str, &str, Value)]) -> Plan {
        let change = |(address, mode, actions): &(_, _, _)| json!({"address": address, "mode": mode, "type": "t", "change": {"actions": actions}});
        serde_json::from_value(json!({"resource_changes": changes.iter().map(change).collect::<Vec<_>>()})).unwrap()
    }

    fn expect(value: Value) -> Expect {
        serde_json::from_value(value).unwrap()
    }

    #[test]
    fn a_replacement_is_allowed_only_for_the_resource_that_expects_it() {
        let plan = plan(&[
            ("t.a[0]", "managed", json!(["delete", "create"])),
            ("t.ab", "managed", json!(["create", "delete"])),
        ]);
        assert_eq!(in_place(&plan, None).len(), 2);
        assert_eq!(in_place(&plan, Some(&expect(json!({"t.a": "replace"}))))[0].evidence, ["t.ab"]);
        assert_eq!(in_place(&plan, Some(&expect(json!(["update", "replace"])))), []);
    }

    #[test]
    fn an_update_that_changes_no_value_does_not_converge() {
        let findings = converged(&plan(&[("t.a", "managed", json!(["update"]))]));
        assert_eq!(findings[0].text, "the next plan would update t.a, although only nulls, unknowns or types differ");
    }

    #[test]
    fn an_expectation_is_never_met_by_default() {
        let only_data = plan(&[("data.t.a", "data", json!(["read"]))]);
        assert_eq!(expected(&only_data, &expect(json!("create"))).len(), 1);
        assert_eq!(expected(&only_data, &expect(json!({"t.typo": "no-op"}))).len(), 1);
        assert_eq!(expected(&only_data, &expect(json!("no-op"))), []);
        assert_eq!(converged(&only_data), []);
    }
}
