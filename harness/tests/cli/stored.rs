//! What an earlier release stored still opens, whole. The files under `tests/stored` are never recorded again.

use rstest::rstest;

use crate::support::{Project, REPOSITORY};

#[test]
fn format_1_still_opens() {
    let (project, stored) = (Project::new(), format!("{REPOSITORY}/harness/tests/stored/format-1"));
    let (finished, results) =
        project.run(&format!("--suite '{stored}' --strict --provider 3.1.0 --engine tofu@1.11.5 --kubernetes 1.34.3"));
    finished.exits(0);
    assert_eq!(results.is("stored", "known-bug 10 live")["snapshot"], "match");
}

#[rstest]
fn a_report_opens_whole(#[values("format-1", "e50626a")] folder: &str) {
    let (project, report) = (Project::new(), format!("{REPOSITORY}/harness/tests/stored/{folder}/report.json"));
    project.tfconform(&format!("report '{report}' --json again.json --html h --junit x --markdown m")).exits(0);
    assert_eq!(project.json("again.json"), project.json(&report));
}

/// The flags for a part of the suite as a commit had it, with that commit's profiles.
fn suite_of(commit: &str) -> String {
    let stored = format!("{REPOSITORY}/harness/tests/stored/{commit}");
    let profiles = ["kubernetes", "helm", "kubectl"].map(|name| format!(" --profile '{stored}/profiles/{name}.yaml'"));
    format!("--suite '{stored}'{}", profiles.concat())
}

#[rstest]
#[case("fee7b2b", &[("argocd/crd-upgrade", "known-bug 3 succeeds"), ("serviceaccount/import", "pass")])]
#[case("e50626a", &[
    ("configmap/annotate", "known-bug 3 live"),
    ("rbac/remove-last-rule", "known-bug 3 clears"),
    ("helm/empty-description", "known-bug 1 succeeds"),
])]
fn scenarios_profiles_and_snapshots_give_the_same_results(#[case] commit: &str, #[case] verdicts: &[(&str, &str)]) {
    let (finished, results) = Project::new().run(&format!("{} --strict", suite_of(commit)));
    for (id, verdict) in verdicts {
        assert_eq!(results.is(id, verdict)["snapshot"], "match", "{}", finished.text);
    }
    finished.exits(0);
}

#[rstest]
#[case("fee7b2b", "105 measured, 0 pending")]
#[case("e50626a", "51 measured, 57 pending")]
fn a_sweeps_results_stay_measured_when_they_are_saved_again(#[case] commit: &str, #[case] counts: &str) {
    let (project, suite) = (Project::new(), suite_of(commit));
    project.write(
        "sweep.jsonl",
        project.read(&format!("{REPOSITORY}/harness/tests/stored/{commit}/snapshots/sweep.jsonl")),
    );
    project.write("nothing.json", r#"{"format": 1, "results": []}"#);
    for _ in 0..2 {
        project
            .tfconform(&format!("sweep {suite} --results sweep.jsonl --no-run --adopt nothing.json"))
            .exits(0)
            .says(counts);
    }
    project.tfconform(&format!("site {suite} --out site")).exits(0);
}

#[test]
fn a_folder_of_explore_keeps_its_findings() {
    let (project, stored) = (Project::new(), format!("{REPOSITORY}/harness/tests/stored/explore-1"));
    let findings = |folder: &std::path::Path| {
        let files = std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
        let read = |name: String| (std::fs::read_to_string(folder.join(&name)).unwrap(), name);
        std::collections::BTreeSet::from_iter(files.filter(|name| name.ends_with(".yaml")).map(read))
    };
    let before = findings(stored.as_ref());
    before.iter().for_each(|(text, name)| drop(project.write(&format!("found/{name}"), text)));
    project.write("found/explored.jsonl", project.read(&format!("{stored}/explored.jsonl")));
    project.tfconform("lint found").exits(0);

    // Each of these fails as one of the stored findings does.
    project.write("map.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {}}");
    let selector = "cluster_role_selectors {\nmatch_labels = { a = \"b\" }\nmatch_expressions {}\n}";
    project.write(
        "role.tf",
        format!("resource \"kubernetes_cluster_role_v1\" \"a\" {{\naggregation_rule {{\n{selector}\n}}\n}}"),
    );
    project.tfconform("explore map.yaml role.tf --cases 1 --seed 1 --out found --json report.json").exits(1);
    let report = project.json("report.json");
    for name in ["configmap-create-succeeds", "clusterrole-cluster-role-selectors-match-expressions-converges"] {
        let is_it = |finding: &&serde_json::Value| finding["file"] == format!("found/{name}.yaml");
        assert_eq!(report["findings"].as_array().unwrap().iter().find(is_it).unwrap()["earlier"], true);
    }
    assert!(findings(&project.path("found")).is_superset(&before));
}
