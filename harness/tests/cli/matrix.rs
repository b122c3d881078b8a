//! Repeated flags, other providers, and shards that add up to one run.

use serde_json::Value;

use crate::support::{CONFIG_MAP, Project};

#[test]
fn shards_lose_and_repeat_no_cell_and_merge_into_the_report_of_one_run() {
    let project = Project::new();
    project.scenario("plan", &format!("{CONFIG_MAP}steps: [plan]"));
    project.scenario("tofu-only", &format!("requires: {{engine: tofu}}\n{CONFIG_MAP}steps: [plan: {{expect: no-op}}]"));
    let matrix = "run --provider 2.12.0 --provider alekc/kubectl@2.1.3 --engine tofu --engine terraform";
    project.tfconform(&format!("{matrix} --json whole.json")).exits(1).says(
        "tofu 1.11.5, Kubernetes 1.34.3
           hashicorp/kubernetes 2.12.0  alekc/kubectl 2.1.3
plan       pass                         pass
tofu-only  FAIL                         FAIL
",
    );
    for index in 1..=3 {
        project.tfconform(&format!("{matrix} --shard {index}/3 --json {index}.json"));
    }
    let sizes = [1, 2, 3].map(|index| project.json(&format!("{index}.json"))["results"].as_array().unwrap().len());
    assert_eq!(sizes, [3, 3, 2]);

    project.tfconform("report 3.json 1.json 2.json --json merged.json").exits(1);
    let timeless = |file: &str| {
        let mut report = project.json(file);
        report["results"].as_array_mut().unwrap().iter_mut().for_each(|result| result["seconds"] = Value::Null);
        report
    };
    assert_eq!(timeless("merged.json"), timeless("whole.json"));
}

#[test]
fn an_empty_shard_is_clean_and_a_shard_of_another_matrix_does_not_stand_in() {
    let project = Project::new();
    project.scenario("plan", &format!("{CONFIG_MAP}steps: [plan]"));
    project.tfconform("run --shard 2/3 --json 2.json").exits(0);
    project.tfconform("run --shard 3/3 --json 3.json --engine terraform").exits(0);
    project.tfconform("report 2.json 3.json").exits(2).says("shard 3/3 of the matrix in 2.json is missing");
    project.tfconform("run --shard 4/3").exits(2).says("write I/N");
}

#[test]
fn a_profile_is_data_and_one_without_manifests_is_unsupported() {
    let project = Project::new();
    project.scenario("apply", &format!("{CONFIG_MAP}steps: [apply]"));
    let docs = std::fs::read_to_string(format!("{}/docs/providers.md", crate::support::REPOSITORY)).unwrap();
    project.write("profile.yaml", docs.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap());
    let binary = project.provider("2.12.0");
    let (finished, results) =
        project.run(&format!("--profile profile.yaml --provider example/kubernetes@{}", binary.display()));
    finished.exits(0);
    assert_eq!(results.is("apply", "pass")["provider"]["source"], "example/kubernetes");

    let (finished, results) = project.run("--provider hashicorp/helm");
    finished.exits(2);
    results.is("apply", "unsupported");
}
