//! Seeded properties of the parts that need no cluster.

use std::collections::HashSet;

use serde_json::{Value, json};
use tfconform_base::json;
use tfconform_format::object::ObjectRef;

use super::{
    mutation::mutations,
    plain::merge_patch,
    schedule::{PATHS, Schedule},
    schema::{KindSchema, is_fixed},
};
use crate::explore::{
    case::{Case, Lifecycle, MutationKind},
    shrink::Shrinker,
};

const KINDS: usize = 11;

fn widget() -> (Value, KindSchema) {
    let object = json!({
        "apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "w", "labels": {"a/b": "on"}},
        "spec": {
            "size": 2, "port": "0755", "note": "${x} yes", "free": {"deep": [1, "1e3"]},
            "rules": [{"exact": "/a", "tags": ["p", "q"]}, {"prefix": "/b"}],
        },
    });
    let text = json!({"type": "string"});
    let rule = json!({
        "properties": {"exact": text, "prefix": text, "tags": {"type": "array", "items": text}},
        "oneOf": [{"required": ["exact"]}, {"required": ["prefix"]}],
    });
    let spec = json!({"required": ["size"], "properties": {
        "size": {"type": "integer", "maximum": 9}, "port": {"x-kubernetes-int-or-string": true}, "note": text,
        "mode": {"type": "string", "enum": ["fast", "slow"]}, "free": {"x-kubernetes-preserve-unknown-fields": true},
        "rules": {"type": "array", "items": rule},
    }});
    let schema = json!({"openAPIV3Schema": {"properties": {"spec": spec, "status": {"properties": {"phase": text}}}}});
    let versions = json!([{"name": "v1", "served": true, "schema": schema}]);
    let crd = json!({"spec": {"group": "example.com", "names": {"kind": "Widget"}, "versions": versions}});
    let schema = KindSchema::from_crd(&crd, &ObjectRef::of(&object)).unwrap();
    (object, schema)
}

fn draws(seed: u64) -> impl Iterator<Item = Case> {
    let (object, schema) = widget();
    let mut schedule = Schedule::new(&[(&object, &schema)], &PATHS, seed);
    std::iter::from_fn(move || schedule.draw().inspect(|_| schedule.advance())).map(|(_, case)| case)
}

#[test]
fn a_change_changes_something_and_never_which_object_it_is() {
    let (object, schema) = widget();
    for seed in 0..20 {
        for change in mutations(&object, &schema, &mut fastrand::Rng::with_seed(seed)) {
            let changed = change.apply(&object);
            assert_ne!(changed, object, "{change:?}");
            assert_eq!(ObjectRef::of(&changed), ObjectRef::of(&object), "{change:?}");
            assert!(changed.get("status").is_none(), "{change:?}");
            assert!(changed["spec"]["size"].as_i64().is_none_or(|size| size <= 9), "{change:?}");
        }
    }
}

#[test]
fn only_a_switch_that_the_schema_does_not_declare_needs_the_servers_word() {
    let (object, schema) = widget();
    let all = mutations(&object, &schema, &mut fastrand::Rng::with_seed(1));
    let sure = all.iter().filter(|it| it.kind == MutationKind::Switch && it.both_alternatives(&object).is_none());
    let places: HashSet<String> = sure.map(|change| change.at.to_string()).collect();
    assert_eq!(places, ["spec.rules[0].prefix".into(), "spec.rules[1].exact".into()].into());
}

#[test]
fn every_kind_meets_every_path_before_a_pair_comes_again() {
    let pairs = KINDS * PATHS.len();
    for seed in 0..20 {
        let met: HashSet<_> = draws(seed).take(pairs).map(|case| (case.change, case.path)).collect();
        assert_eq!(met.len(), pairs, "seed {seed}");
    }
}

#[test]
fn every_case_comes_in_both_directions() {
    let cases: HashSet<_> = draws(1).map(|case| (case.path, case.before, case.after)).collect();
    assert!(cases.len() > 500);
    assert!(cases.iter().cloned().all(|(path, before, after)| cases.contains(&(path, after, before))));
}

#[test]
fn a_seed_gives_the_same_cases_and_another_seed_gives_others() {
    let first = |seed| draws(seed).take(40).collect::<Vec<_>>();
    assert_eq!(first(7), first(7));
    assert_ne!(first(7), first(8));
}

#[test]
fn objects_take_turns_however_large_they_are() {
    let (large, schema) = widget();
    let small =
        json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "s"}, "spec": {"size": 1}});
    let mut schedule = Schedule::new(&[(&large, &schema), (&small, &schema)], &[Lifecycle::Update], 3);
    let all = std::iter::from_fn(|| schedule.draw().inspect(|_| schedule.advance())).map(|(_, case)| case);
    let sets = all.filter(|case| case.change == MutationKind::Set);
    assert_eq!(sets.take(6).filter(|case| case.prototype == 1).count(), 3);
}

#[test]
fn the_patch_of_a_drift_goes_from_the_first_object_to_the_second() {
    for Case { mut before, after, .. } in draws(2).take(300) {
        let patch = merge_patch(&before, &after);
        json_patch::merge(&mut before, &patch);
        assert_eq!(json::without_nulls(&before), json::without_nulls(&after), "{patch}");
    }
}

/// The server needs `spec.size`.
fn has_size(case: &Case) -> bool {
    [&case.before, &case.after].iter().all(|object| object["spec"]["size"].is_number())
}

/// The shrunk case, for a provider whose fault is `fault`.
fn shrink(case: Case, fault: fn(&Case) -> bool) -> Case {
    let mut shrinker = Shrinker::new(case, |_, place| !is_fixed(place));
    for _ in 0..20 {
        shrinker.learn(&Vec::from_iter(shrinker.candidates().iter().map(|case| has_size(case) && fault(case))));
        assert!(fault(&shrinker.best) && has_size(&shrinker.best));
    }
    assert_eq!(shrinker.candidates(), []);
    shrinker.best
}

fn failing(fault: fn(&Case) -> bool) -> Vec<Case> {
    let cases: Vec<Case> = draws(4).filter(|case| fault(case) && has_size(case)).take(25).collect();
    assert!(cases.len() > 3);
    cases
}

fn switches_on_import(case: &Case) -> bool {
    let imports = matches!(case.path, Lifecycle::ImportCommand | Lifecycle::ImportBlock | Lifecycle::Adopt);
    let mut rules = json::items(&case.before["spec"]["rules"]).iter().zip(json::items(&case.after["spec"]["rules"]));
    imports && rules.any(|(old, new)| old["exact"].is_string() && new["prefix"].is_string() && new["exact"].is_null())
}

#[test]
fn shrinking_keeps_only_what_the_failure_and_the_server_need() {
    for case in failing(switches_on_import) {
        let small = shrink(case, switches_on_import);
        assert_eq!(small.path, Lifecycle::ImportCommand);
        for object in [&small.before, &small.after] {
            assert_eq!(object["metadata"], json!({"name": "w"}));
            assert_eq!(object["spec"].as_object().unwrap().keys().collect::<Vec<_>>(), ["size", "rules"]);
            assert!(!object.to_string().contains("tags"), "{object}");
        }
    }
}

#[test]
fn a_failure_that_needs_no_change_shrinks_to_a_creation() {
    let fault = |case: &Case| case.before["spec"]["free"]["deep"][1] == "1e3";
    for case in failing(fault).into_iter().filter(|case| case.path != Lifecycle::Drift) {
        let small = shrink(case, fault);
        assert_eq!(small.path, Lifecycle::Create);
        assert_eq!(small.before["spec"].as_object().unwrap().len(), 2);
    }
}
