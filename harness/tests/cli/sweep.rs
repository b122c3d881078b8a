//! `tfconform sweep`, on a real flip: release 2.30.0 fixed a data source.

use rstest::rstest;
use serde_json::json;

use crate::{
    reports::{result, with},
    support::{CONFIG_MAP, Project, REPOSITORY},
};

const FILE: &str = "scenarios/list.yaml";

#[test]
fn a_sweep_resumes_finds_the_flip_and_writes_the_range() {
    let project = Project::new();
    let original =
        std::fs::read_to_string(format!("{REPOSITORY}/scenarios/datasource/list-uneven-managers.yaml")).unwrap();
    let (behaviour, _) = original.split_once("known_bugs:").unwrap();
    project.write(FILE, behaviour);

    // A failure that nobody has read is reported, and never written down as a known bug.
    project.run("--provider 2.29.0 --no-snapshots").1.is("list", "fail 5 succeeds");
    let adopted = project.tfconform("sweep --adopt report.json --provider 2.30.0 --no-run --write");
    adopted
        .exits(1)
        .says("fail list on hashicorp/kubernetes 2.29.0")
        .says("step read, succeeds")
        .says("1 measured, 1 pending");
    assert_eq!(project.read(FILE), behaviour);

    let entry = |version: &str| {
        format!(
            "{behaviour}known_bugs:\n  - provider: hashicorp/kubernetes\n    version: {version} # kept\n    \
             step: read\n    check: succeeds\n    message: incompatible tuple types\n"
        )
    };
    project.write(FILE, entry("'>=2.0.0'"));
    let resumed = project.tfconform("sweep");
    resumed.exits(1).says("fixed list on hashicorp/kubernetes 2.30.0").says("runs show 2.29.0");
    assert_eq!(resumed.text.matches("fresh provider").count(), 2, "{}", resumed.text);

    let finished = project.tfconform("sweep --write --page page.md");
    finished.exits(0).says("2 measured, 0 pending");
    assert!(!finished.text.contains("tofu"), "something was run again:\n{}", finished.text);
    assert_eq!(project.read(FILE), entry("\"2.29.0\""));
    assert!(project.read("page.md").contains("| 2.30.0 | 0 | 1 |  |  |\n| 2.29.0 | 1 |  |  |  |"));

    project.write(FILE, entry("2.29.0").replace("manager: agent", "manager: other"));
    project.tfconform("sweep --no-run").exits(0).says("list has changed").says("0 measured, 2 pending");
}

const WITH_MODULE: &str = "description: A key.
requires: {provider: hashicorp/kubernetes}
module: ../m
var_files: [../a.tfvars]
variables: {key: good}
steps: [apply]
";

fn adopt(project: &Project, results: &[serde_json::Value]) {
    project.write("in.json", json!({"format": 1, "results": results}).to_string());
    project.tfconform("sweep --no-run --adopt in.json");
}

#[rstest]
#[case::a_variable("scenarios/a.yaml", &WITH_MODULE.replace("good", "not a key"), true)]
#[case::an_advisory_check("scenarios/a.yaml", &format!("{WITH_MODULE}checks: [secrets]"), true)]
#[case::the_cluster("scenarios/a.yaml", &WITH_MODULE.replace("requires: {", "requires: {controllers: false, "), true)]
#[case::a_variable_file("a.tfvars", "a = 2", true)]
#[case::a_new_file_in_the_module("m/chart/values.yaml", "a: 1", true)]
#[case::a_module_that_it_calls("shared/main.tf", "locals {}", true)]
#[case::line_ends("a.tfvars", "a = 1\r\n", false)]
#[case::the_engines_own_files("m/.terraform/environment", "a", false)]
#[case::a_comment_and_a_tag("scenarios/a.yaml", &format!("# Why.\n{WITH_MODULE}tags: [a]"), false)]
fn a_result_is_pending_again_after_any_change_that_counts(
    #[case] file: &str,
    #[case] text: &str,
    #[case] counts: bool,
) {
    let project = Project::new();
    project.write("scenarios/a.yaml", WITH_MODULE);
    project.write("m/main.tf", "module \"shared\" { source = \"../shared\" }\n");
    project.write("shared/main.tf", "");
    project.write("a.tfvars", "a = 1\n");
    adopt(&project, &[result("a", "3.1.0", "pass")]);
    project.write(file, text);
    project.tfconform("sweep --no-run").says(if counts { "0 measured, 1 pending" } else { "1 measured, 0 pending" });
}

#[test]
fn a_result_from_other_flags_is_run_again() {
    let project = Project::new();
    project.scenario("a", &format!("{CONFIG_MAP}steps: [plan]"));
    adopt(&project, &[with(result("a", "3.1.0", "pass"), json!({"kubernetes": "1.30.1"}))]);
    let runs = |flags: &str| project.tfconform(&format!("sweep {flags}")).exits(0).text.contains("other flags");
    assert_eq!(["", "--kubernetes 1.34", "--check secrets", "--check secrets"].map(runs), [false, true, true, false]);
}

#[test]
fn a_range_is_not_written_from_runs_that_were_not_confirmed() {
    let project = Project::new();
    let bug = "known_bugs: [{provider: hashicorp/kubernetes, version: '*', step: 1, check: live}]";
    project.scenario("a", &format!("{CONFIG_MAP}steps: [apply]\n{bug}"));
    adopt(&project, &[with(result("a", "2.8.0", "fail"), json!({"step": 1, "check": "live"}))]);
    project.tfconform("sweep --no-run --write").exits(1).says("runs so far show 2.8.0");
    assert!(project.read("scenarios/a.yaml").ends_with(bug));
}

#[test]
fn an_error_stays_pending() {
    let project = Project::new();
    project.scenario("a", &format!("{CONFIG_MAP}steps: [apply]\n"));
    project.tfconform("sweep --provider 2.99.0").exits(3).says("0 measured, 1 pending");
}

#[rstest]
#[case::no_release("sweep", "name some that they can run on")]
#[case::a_binary("sweep --provider scenarios/a.yaml", "a sweep is of releases")]
#[case::two_servers("sweep --provider 3.1.0 --kubernetes 1.33 --kubernetes 1.34", "one Kubernetes version")]
#[case::not_results("sweep --results scenarios/a.yaml", "scenarios/a.yaml:1 is not a sweep's result")]
fn bad_usage_is_refused(#[case] arguments: &str, #[case] cause: &str) {
    let project = Project::new();
    project.scenario("a", &format!("{CONFIG_MAP}steps: [apply]\n"));
    project.tfconform(arguments).exits(2).says(cause);
}

#[test]
fn nothing_is_written_into_the_built_in_suite() {
    Project::new().tfconform("sweep --provider 3.1.0").exits(2).says("--results");
    Project::new().tfconform("sweep --no-run --write").exits(2).says("cannot change the built-in suite");
}
