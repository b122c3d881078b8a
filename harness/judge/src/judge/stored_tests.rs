//! The judge on traces of real runs, with no cluster. `tfconform run --trace` wrote each file in `harness/tests/traces`.

use std::{path::Path, time::Duration};

use rstest::rstest;
use tfconform_format::{
    program,
    scenario::{self, CrdFolders},
};

use super::{Ending, judge};
use crate::{
    engine::{ProcessEnd, TimeOut},
    trace::{Obstacle, Trace},
};

fn stored(name: &str) -> Trace {
    let path = format!("{}/../tests/traces/{name}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

fn verdict(trace: &Trace) -> String {
    let scenario = scenario::parse(
        "description: a\nsteps: [plan]",
        "a",
        Path::new("a.yaml"),
        &CrdFolders::default(),
        program::mistakes,
    )
    .unwrap();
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
fn a_stored_trace_gets_its_verdict(#[case] name: &str, #[case] right: &str) {
    assert_eq!(verdict(&stored(name)), right);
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
fn a_provider_that_was_killed_or_is_not_under_test_does_not_fail() {
    let mut killed = stored("known-bug-of-other-resource");
    let mut other = killed.clone();
    killed.current().work.as_mut().unwrap().reply.provider_end = Some(ProcessEnd::Killed("signal: 9".into()));
    other.current().providers[0].is_tested = false;
    assert_eq!([verdict(&killed), verdict(&other)], ["error", "unsupported"]);
}
