//! What the terminal says about a failure, at the end of a run, and about a typing mistake.

use regex::Regex;
use rstest::rstest;
use serde_json::{Value, json};

use crate::{
    reports::{project, result, with},
    support::{CONFIG_MAP, Project},
};

#[test]
fn a_failure_starts_with_what_is_wrong_and_ends_with_a_command() {
    let project = Project::new();
    let wrong_plan = format!("{CONFIG_MAP}steps: [plan: {{expect: update}}]\n");
    let bug = "known_bugs: [{provider: hashicorp/kubernetes, version: '*', step: 1, check: expectation}]";
    project.scenario("bad", &wrong_plan);
    project.scenario("known", &format!("{wrong_plan}{bug}"));
    project.scenario("passes", &format!("{CONFIG_MAP}steps: [plan: {{name: only-with-verbose}}]"));

    let finished = project.tfconform("run --html out/report.html");
    let (_, summary) = finished.exits(1).stdout.split_once("\n\n").unwrap();
    insta::assert_snapshot!("summary", Regex::new(r"[\d.]+s:").unwrap().replace(summary, "<time>:"));
    assert!(!finished.text.contains("only-with-verbose"));

    project
        .tfconform("run --verbose known passes")
        .exits(0)
        .says("1. plan (only-with-verbose)")
        .says("FAILED expectation");
}

#[rstest]
#[case::a_crash(
    json!({"verdict": "fail", "step": 2, "check": "succeeds", "evidence": ["Plugin did not respond", "panic: nil\n\nstack"]}),
    "Step 2 ends in an error: panic: nil"
)]
#[case::the_final_destroy(json!({"verdict": "fail", "check": "destroys"}), "The final destroy fails the `destroys` check.")]
#[case::an_error(json!({"verdict": "error", "message": "etcd\ndied"}), "The scenario could not be run to its end: etcd died")]
#[case::a_snapshot(
    json!({"verdict": "known-bug", "step": 1, "check": "live", "concerns": ["snapshot-differs"], "diff": "-a"}),
    "The transcript differs from its snapshot."
)]
#[case::another_concern(json!({"concerns": ["varies"]}), "The verdict is pass, but this fails the run: the outcome varies.")]
fn the_sentence_names_what_failed_the_run(#[case] changes: Value, #[case] sentence: &str) {
    let shown = project(&[with(result("a", "3.1.0", "pass"), changes)]).tfconform("report in.json");
    shown.says(&format!(" a: {sentence}\n"));
}

#[rstest]
#[case::an_id("list istio/import-chnage", 2, "did you mean \"istio/import-change\"?")]
#[case::part_of_an_id("list istoi", 2, "did you mean \"istio\"?")]
#[case::a_file("list mine/typso.yaml", 2, "did you mean \"mine/typos.yaml\"?")]
#[case::a_tag("list --tag smoek", 2, "did you mean \"smoke\"?")]
#[case::one_of_two_tags("list --tag smoke --tag improt", 0, "has the tag improt (did you mean \"import\"?)")]
#[case::a_key("lint mine/typos.yaml", 2, "unknown field `expct` (did you mean `expect`?)")]
#[case::a_step("lint mine/step.yaml", 2, "unknown variant `aply` (did you mean `apply`?)")]
#[case::a_release("cache fetch terraform-provider-kubernetes@2.24.7", 2, "2.24.7 (the nearest is 2.24.0)")]
fn a_typing_mistake_gets_the_nearest_right_word(#[case] arguments: &str, #[case] code: i32, #[case] suggestion: &str) {
    let project = Project::new();
    project.write("mine/typos.yaml", "description: A.\nsteps: [apply: {expct: create}]");
    project.write("mine/step.yaml", "description: A.\nsteps: [aply]");
    project.tfconform(arguments).exits(code).says(suggestion);
}
