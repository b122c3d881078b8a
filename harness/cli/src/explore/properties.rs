//! Seeded properties of the parts that need no cluster.

use std::{cell::Cell, collections::HashSet, path::Path};

use futures::FutureExt;
use serde_json::{Value, json};
use tfconform_base::{error::Result, json, version::Version};
use tfconform_format::{
    object::ObjectRef,
    scenario::{CrdFolders, Step},
    yaml,
};

use super::{
    case::{Case, Lifecycle, OlderRelease, Surroundings},
    change::{ChangeKind, changes},
    schedule::{Draw, Schedule},
    schema::KindSchema,
    shrink::{Judge, Shrinker},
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

fn draws(seed: u64) -> impl Iterator<Item = Draw> {
    let (object, schema) = widget();
    let mut schedule = Schedule::new(&[(&object, &schema)], &Lifecycle::EXPLORED, seed);
    std::iter::from_fn(move || schedule.draw().inspect(|_| schedule.advance()))
}

#[test]
fn a_change_changes_something_and_never_which_object_it_is() {
    let (object, schema) = widget();
    for seed in 0..20 {
        for change in changes(&object, &schema, &mut fastrand::Rng::with_seed(seed)) {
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
    let all = changes(&object, &schema, &mut fastrand::Rng::with_seed(1));
    let sure = all.iter().filter(|it| it.kind == ChangeKind::Switch && it.both_alternatives(&object).is_none());
    let places: HashSet<String> = sure.map(|change| change.at.to_string()).collect();
    assert_eq!(places, ["spec.rules[0].prefix".into(), "spec.rules[1].exact".into()].into());
}

#[test]
fn every_kind_meets_every_path_before_a_pair_comes_again() {
    let pairs = KINDS * Lifecycle::EXPLORED.len();
    for seed in 0..20 {
        let met: HashSet<_> = draws(seed).take(pairs).map(|draw| (draw.change.kind, draw.case.path)).collect();
        assert_eq!(met.len(), pairs, "seed {seed}");
    }
}

#[test]
fn every_case_comes_in_both_directions() {
    let cases: HashSet<Case> = draws(1).map(|draw| draw.case).collect();
    assert!(cases.len() > 500);
    for Case { path, before, after, crd_fields } in cases.iter().cloned() {
        assert!(cases.contains(&Case { path, before: after, after: before, crd_fields }));
    }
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
    let all = std::iter::from_fn(|| schedule.draw().inspect(|_| schedule.advance()));
    let sets = all.filter(|draw| draw.change.kind == ChangeKind::Set);
    assert_eq!(sets.take(6).filter(|draw| draw.subject == 1).count(), 3);
}

#[test]
fn a_case_written_and_read_back_goes_from_its_first_object_to_its_second() {
    let older = OlderRelease { source: "hashicorp/kubernetes".into(), version: Version::new(2, 38, 0) };
    for Draw { case, .. } in draws(2).take(300) {
        let text = yaml::write(&case.document(Surroundings { older: Some(&older), ..Surroundings::default() }));
        let scenario = crate::suite::from_text(&text, "case", Path::new("case.yaml"), &CrdFolders::default()).unwrap();
        assert_eq!(scenario.manifests["widget"], case.before, "{text}");
        let mut last = tfconform_format::program::compile(&scenario).unwrap().manifests().last().unwrap().clone();
        if let [_, Step::Patch(patch), _] = scenario.steps.as_slice() {
            json_patch::merge(&mut last, &patch.merge.clone().into());
            assert_eq!(json::without_nulls(&last), json::without_nulls(&case.after), "{text}");
        } else {
            assert_eq!(last, case.after, "{text}");
        }
    }
}

/// A server that needs `spec.size`, and a provider whose fault is `fault`.
struct Made<'a> {
    fault: fn(&Case) -> bool,
    runs: &'a Cell<usize>,
}

fn has_size(case: &Case) -> bool {
    [&case.before, &case.after].iter().all(|object| object["spec"]["size"].is_number())
}

impl Judge for Made<'_> {
    async fn is_valid(&self, case: &Case) -> Result<bool> {
        Ok(has_size(case))
    }

    async fn fails_alike(&self, case: &Case) -> Result<bool> {
        assert!(has_size(case), "the provider ran on an invalid case");
        self.runs.set(self.runs.get() + 1);
        Ok((self.fault)(case))
    }
}

/// The shrunk case, the runs that it took, and whether they ran out.
fn shrink(case: Case, fault: fn(&Case) -> bool, limit: usize) -> (Case, usize, bool) {
    let runs = Cell::new(0);
    let mut shrinker = Shrinker::new(Made { fault, runs: &runs }, case, limit);
    shrinker.path().now_or_never().unwrap().unwrap();
    shrinker.objects().now_or_never().unwrap().unwrap();
    assert!(fault(&shrinker.best) && has_size(&shrinker.best));
    (shrinker.best, runs.get(), shrinker.cut_short)
}

fn failing(fault: fn(&Case) -> bool) -> Vec<Case> {
    let cases: Vec<Case> =
        draws(4).map(|draw| draw.case).filter(|case| fault(case) && has_size(case)).take(25).collect();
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
        let (small, _, cut_short) = shrink(case, switches_on_import, 100);
        assert!(!cut_short);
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
        let (small, ..) = shrink(case, fault, 100);
        assert_eq!(small.path, Lifecycle::Create);
        assert_eq!(small.before["spec"].as_object().unwrap().len(), 2);
    }
}

#[test]
fn shrinking_stops_at_its_limit_of_runs_and_says_so() {
    for limit in 0..4 {
        let case = failing(switches_on_import).remove(0);
        let (_, runs, cut_short) = shrink(case, switches_on_import, limit);
        assert_eq!((runs, cut_short), (limit, true));
    }
}
