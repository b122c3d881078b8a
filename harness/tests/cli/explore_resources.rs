//! `tfconform explore` with cases from the provider's schema.

use std::{collections::BTreeSet, fs};

use serde_json::{Value, json};

use crate::support::Project;

const ROLE: &str = "explore --resource kubernetes_cluster_role_v1 --seed 1 --out found --json explore.json";

fn list<'a>(report: &'a Value, key: &str) -> &'a [Value] {
    report[key].as_array().unwrap()
}

#[test]
fn a_fault_is_found_from_the_schema_and_only_once() {
    let project = Project::new();
    project.tfconform(ROLE).exits(1).says("distinct attributes");
    let report = project.json("explore.json");
    let is_rule = |finding: &&Value| finding["description"].as_str().unwrap().starts_with("The rule of");
    let finding = list(&report, "findings").iter().find(is_rule).unwrap_or_else(|| panic!("{:#}", report["findings"]));
    let (_, results) = project.run(finding["file"].as_str().unwrap());
    assert_eq!(results.0[0]["check"], finding["check"]);
    let tried = &report["settings"][0]["coverage"]["types"]["kubernetes_cluster_role_v1"]["tried"];
    assert!(tried.as_array().unwrap().contains(&json!("rule.verbs")), "{tried}");

    let files = || fs::read_dir(project.path("found")).unwrap().count();
    let before = files();
    project.tfconform(ROLE).exits(1).says("found before");
    assert_eq!(files(), before);
    assert!(list(&project.json("explore.json"), "cases").iter().all(|case| case["earlier"] == true));
}

#[test]
fn the_first_round_sets_all_at_once_and_moves_to_another_namespace() {
    let project = Project::new();
    let search = "explore --resource kubernetes_role_v1 --cases 24";
    project.tfconform(&format!("{search} --seed 1 --shrink-runs 0 --out found --json explore.json"));
    let report = project.json("explore.json");
    let passes = |path: &str, key: &str, value: &str| {
        list(&report, "cases")
            .iter()
            .any(|case| case["path"] == path && case[key] == value && case["verdict"] == "pass")
    };
    for path in ["create", "unknown", "upgrade", "import-block"] {
        assert!(passes(path, "change", "together"), "{path}: {:#}", report["cases"]);
    }
    assert!(passes("update", "at", "metadata.namespace"), "{:#}", report["cases"]);
}

#[test]
fn a_release_does_not_differ_from_itself() {
    let project = Project::new();
    project.tfconform(&format!("{ROLE} --baseline 3.1.0 --cases 40")).exits(0).says("0 findings");
    assert!(list(&project.json("explore.json"), "cases").iter().any(|case| case["verdict"] == "known-bug"));
}

#[test]
fn what_differs_in_every_object_of_a_type_is_one_finding() {
    let project = Project::new();
    let search = "explore --resource kubernetes_job_v1 --cases 4 --seed 1 --shrink-runs 1 --out found";
    project.tfconform(&format!("{search} --provider 2.21.1 --baseline 2.20.0 --json explore.json")).exits(1);
    let report = project.json("explore.json");
    let [finding, upgrade] = list(&report, "findings") else { panic!("{:#}", report["findings"]) };
    assert_eq!(finding["message"], "spec.backoffLimit is 6, not 0");
    assert!(list(finding, "cases").len() > 1, "{finding:#}");
    // The new default also changes the plan of each Job that exists.
    assert_eq!(upgrade["cause"], "update of kubernetes_job_v1 after an upgrade");
}

#[test]
fn a_broken_type_that_the_baseline_lacks_is_a_finding() {
    let project = Project::new();
    let policy = r#"resource "kubernetes_validating_admission_policy_v1" "a" {
      metadata = { name = "a", generation = 2 }
      spec = {
        failure_policy    = "Ignore"
        match_constraints = { resource_rules = [{ api_versions = ["v1"] }] }
        validations       = [{ expression = "true" }]
      }
    }"#;
    project.write("main.tf", policy);
    let finished = project.tfconform("explore main.tf --provider 3.1.0 --baseline 2.38.0 --cases 1 --out found");
    finished.exits(1).says("inconsistent result after apply").says("1 finding");
}

#[test]
fn a_type_whose_seeds_rule_out_imports_is_not_imported() {
    let project = Project::new();
    project.tfconform(
        "explore --resource kubernetes_env --cases 1 --seed 1 --shrink-runs 0 --out found --json explore.json",
    );
    let report = project.json("explore.json");
    let took = |path: &str| list(&report, "cases").iter().any(|case| case["path"] == path);
    assert!(took("upgrade"), "the search must get past the imports");
    assert!(!took("import-block"));
}

#[test]
fn a_resource_that_writes_to_anothers_object_is_moved_to_a_second_one() {
    let project = Project::new();
    project.tfconform("explore --resource kubernetes_node_taint --seed 1 --out found --json explore.json").exits(0);
    let report = project.json("explore.json");
    let is_move = |case: &&Value| case["path"] == "update" && case["at"] == "metadata.name";
    assert_eq!(list(&report, "cases").iter().find(is_move).unwrap()["verdict"], "pass");
    let coverage = &report["settings"][0]["coverage"]["types"]["kubernetes_node_taint"];
    assert!(tfconform_base::json::items(&coverage["changes_nothing"]).is_empty(), "{coverage:#}");
}

#[test]
fn the_smallest_budget_takes_each_type_through_each_path() {
    let project = Project::new();
    let types = "--resource kubernetes_limit_range_v1 --resource kubernetes_service_v1";
    let finished = project.tfconform(&format!("explore {types} --cases 1 --seed 1 --out found --json explore.json"));
    finished.exits(1).says("read      1 of 1 data source");
    let report = project.json("explore.json");
    let paths = |object: &str, verdict: &str| {
        let own = list(&report, "cases").iter().filter(|case| case["object"] == object && case["verdict"] == verdict);
        Vec::from_iter(own.map(|case| case["path"].as_str().unwrap()).collect::<BTreeSet<_>>())
    };
    assert_eq!(
        paths("kubernetes_service_v1", "pass"),
        ["create", "gone", "import-block", "late", "outage", "stuck", "update", "upgrade", "upgrade-oldest"]
    );
    assert_eq!(paths("data.kubernetes_service_v1", "pass"), ["read", "read-absent"]);
    assert_eq!(paths("kubernetes_limit_range_v1", "fail"), ["gone"]);
}

#[test]
fn a_data_source_is_not_blamed_for_an_object_that_cannot_be_created() {
    let finished = Project::new().tfconform("explore --resource data.kubernetes_ingress --out found");
    finished.exits(2).says("data.kubernetes_ingress reads an object that cannot be created");
}

#[test]
fn a_mistyped_type_gets_the_nearest() {
    let finished = Project::new().tfconform("explore --resource kubernetes_secrte_v1 --out found");
    finished.exits(2).says("kubernetes_secret_v1");
}

#[test]
fn values_that_do_not_go_together_are_no_finding_and_are_tried_alone() {
    let project = Project::new();
    // The server refuses one key in both `data` and `binary_data`.
    project.tfconform("explore --resource kubernetes_config_map_v1 --seed 1 --out found --json explore.json");
    let report = project.json("explore.json");
    assert!(!report["findings"].to_string().contains("duplicate of key"), "{:#}", report["findings"]);
    let reads = list(&report, "cases").iter().filter(|case| case["path"] == "read" && case["verdict"] == "pass");
    let read = Vec::from_iter(reads.map(|case| case["at"].as_str().unwrap()));
    assert!(
        read.contains(&"binary_data") && read.contains(&"metadata") && !read.contains(&"metadata.labels"),
        "{read:?}"
    );
}
