//! The judge on traces of real runs, with no cluster. `tfconform run --trace` wrote each file in `harness/tests/traces`.

use std::{path::Path, time::Duration};

use rstest::rstest;
use tfconform_format::{
    program,
    scenario::{self, CrdFolders},
};

use super::{
    Ending, Finding,
    batch::{Batch, Member, Ruling},
    findings, judge,
};
use crate::{
    engine::{ProcessEnd, TimeOut},
    trace::{FreshApply, Obstacle, Trace},
};

fn stored(name: &str) -> Trace {
    let path = format!("{}/../tests/traces/{name}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

fn verdict(trace: &Trace) -> String {
    let (text, crds) = ("description: a\nsteps: [plan]", CrdFolders::default());
    let scenario = scenario::parse(text, "a", Path::new("a.yaml"), &crds, program::mistakes).unwrap();
    match judge(trace, &scenario, &[]).ending(str::to_owned) {
        Ending::Passed => "pass".into(),
        Ending::Failed(failure) => format!("fail {}", failure.check),
        Ending::Unsupported { .. } => "unsupported".into(),
        Ending::Error(_) => "error".into(),
    }
}

#[rstest]
#[case("expression-error", "error")]
#[case("may-error-hides-typed-replace", "fail in-place")]
#[case("known-bug-of-other-resource", "fail succeeds")]
#[case("service-target-port-follows", "fail live")]
#[case("cluster-role-last-rule-removed", "fail clears")]
#[case("typed-survives-destroy", "fail destroys")]
#[case("control-service-allocated-ports", "pass")]
#[case("other-provider-crashes", "unsupported")]
#[case("engine-resource-replaced", "pass")]
#[case("may-fail-for-the-cluster", "pass")]
#[case("same-name-in-two-modules", "pass")]
#[case("comment-hides-live", "fail live")]
#[case("neighbours-hide-live", "fail live")]
#[case("control-helm-history", "pass")]
#[case("control-write-only-held-back", "pass")]
fn a_stored_trace_gets_its_verdict(#[case] name: &str, #[case] right: &str) {
    assert_eq!(verdict(&stored(name)), right);
    comments_names_and_neighbours_change_no_finding(name);
}

/// Words that mean something to the judge where they are not in a comment.
const WORDS: [&str; 8] = [
    "lookup ",
    ".Release.Revision",
    "data_wo",
    "lifecycle { ignore_changes = all }",
    "provisioner \"local-exec\" {",
    "no space left on device",
    "paused = false",
    "provider::helm::",
];
const NEIGHBOURS: [&str; 3] = [
    "data \"kubernetes_namespace_v1\" \"beside\" {}",
    "resource \"kubernetes_secret_v1\" \"beside\" {\n data_wo = {}\n lifecycle { ignore_changes = all }\n}",
    "resource \"terraform_data\" \"beside\" {\n provisioner \"local-exec\" {}\n}",
];

fn comments_names_and_neighbours_change_no_finding(name: &str) {
    let found = |trace: &Trace| format!("{:#?}", Vec::from_iter((0..trace.steps.len()).map(|at| findings(trace, at))));
    let (original, mut random) = (stored(name), fastrand::Rng::with_seed(1));
    let resources = original.steps.iter().filter_map(|step| step.plan()).flat_map(|plan| plan.changes());
    let resources = Vec::from_iter(resources.map(|change| (&change.resource_type, &change.name)));
    for _ in 0..8 {
        let (mut text, mut right) = (serde_json::to_string(&original).unwrap(), found(&original));
        if let Some((kind, name)) = random.choice(&resources) {
            let new = format!("{name}_{}", random.choice(["lookup", "wo", "helm_release", "data"]).unwrap());
            let forms = |name: &str| [format!("{kind}.{name}"), format!(r#"\"{kind}\" \"{name}\""#)];
            for (old, new) in forms(name).iter().zip(forms(&new)) {
                [text, right] = [text, right].map(|text| text.replace(old, &new));
            }
        }
        let mut changed: Trace = serde_json::from_str(&text).unwrap();
        let [comment, neighbour] = [&WORDS[..], &NEIGHBOURS].map(|choices| random.choice(choices).unwrap());
        for files in changed.steps.iter_mut().map(|step| &mut step.files) {
            let with_comments = files.iter_mut().filter(|(path, _)| !path.ends_with(".json"));
            with_comments.for_each(|(_, text)| *text += &format!("\n# {comment}\n"));
            files.insert("beside.tf".into(), format!("{neighbour}\n"));
        }
        assert_eq!(found(&changed), right, "with {comment} and {neighbour}");
    }
}

#[test]
fn an_advisory_check_fails_only_where_it_counts() {
    assert_eq!(verdict(&Trace { counted_checks: Vec::new(), ..stored("cluster-role-last-rule-removed") }), "pass");
}

#[rstest]
#[case(Obstacle::Broken("the disk is full".into()), "error")]
#[case(Obstacle::NoController("a finalizer".into()), "fail in-place")]
fn only_a_breakdown_outranks_a_failed_check(#[case] obstacle: Obstacle, #[case] right: &str) {
    let mut trace = stored("may-error-hides-typed-replace");
    trace.current().obstacles.push(obstacle);
    assert_eq!(verdict(&trace), right);
}

#[rstest]
#[case(None, 60, "error")]
#[case(Some("ApplyResourceChange"), 1, "error")]
#[case(Some("ApplyResourceChange"), 60, "fail succeeds")]
fn a_time_out_is_the_providers_only_in_a_call_that_stalled(
    #[case] call: Option<&str>,
    #[case] quiet: u64,
    #[case] right: &str,
) {
    let mut trace = stored("known-bug-of-other-resource");
    let reply = &mut trace.current().work.as_mut().unwrap().reply;
    let [limit, quiet] = [60, quiet].map(Duration::from_secs);
    (reply.errors, reply.timed_out) =
        (Vec::new(), Some(TimeOut { limit, quiet, open_call: call.map(str::to_owned), open_resources: Vec::new() }));
    assert_eq!(verdict(&trace), right);
}

#[test]
fn a_crash_of_no_known_provider_is_blamed_on_none() {
    let mut trace = stored("other-provider-crashes");
    let reply = &mut trace.current().work.as_mut().unwrap().reply;
    reply.errors.clear();
    reply.provider_end = Some(ProcessEnd::of(None, "panic: oh"));
    assert_eq!(verdict(&trace), "error");
}

#[test]
fn an_object_that_has_no_twin_is_unchecked() {
    let mut trace = stored("comment-hides-live");
    let twins = trace.current().twins.as_mut().unwrap();
    twins.fresh = vec![FreshApply { failure: Some("it broke".into()), ..FreshApply::default() }];
    let gap = "configmaps/notes was not compared with a fresh create: it broke";
    assert_eq!(findings(&trace, trace.steps.len() - 1), [Finding::Unchecked(gap.into())]);
}

#[test]
fn a_provider_that_was_killed_or_is_not_under_test_does_not_fail() {
    let mut killed = stored("known-bug-of-other-resource");
    let mut other = killed.clone();
    killed.current().work.as_mut().unwrap().reply.provider_end = Some(ProcessEnd::Killed("signal: 9".into()));
    other.current().providers[0].is_tested = false;
    assert_eq!([verdict(&killed), verdict(&other)], ["error", "unsupported"]);
}

#[test]
fn a_case_that_does_not_fit_a_baselines_schema_is_refused_and_no_error() {
    let members = [Member {
        name: "example".into(),
        alone: "example".into(),
        groups: None,
        may_be_invalid: false,
        change_may_be_invalid: false,
        should_be_idle: false,
    }];
    let reading = Batch { trace: &stored("older-schema"), members: &members, redact: &str::to_owned }.read();
    let ruling = &reading.assessments[&0].ruling;
    assert!(matches!(ruling, Ruling::Refused(why) if why.contains("Insufficient condition blocks")), "{ruling:?}");
}
