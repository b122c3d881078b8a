//! Transcripts as snapshots: recorded, compared, and left for review.

use std::fs;

use crate::support::{CONFIG_MAP, Project};

const RELEASE: &str = "snapshots/plans/hashicorp-kubernetes-3.1.0_tofu-1.11.5_k8s-1.34.snap";
const DEV: &str = "snapshots/plans/hashicorp-kubernetes-dev_tofu-1.11.5_k8s-1.34.snap";

#[test]
fn a_changed_transcript_waits_for_review() {
    let project = Project::new();
    let status = |arguments: &str, code| {
        let (finished, results) = project.run(arguments);
        finished.exits(code);
        results.is("plans", "pass")["snapshot"].as_str().unwrap().to_owned()
    };
    project.scenario("plans", &format!("{CONFIG_MAP}steps: [plan]"));
    assert_eq!(status("--strict", 1), "none");
    assert_eq!(status("--update", 0), "match");
    let recorded = project.read(RELEASE);
    let snapshot = insta::Snapshot::from_file(&project.path(RELEASE)).unwrap();
    assert_eq!(snapshot.metadata().description(), Some("hashicorp/kubernetes 3.1.0, tofu 1.11.5, Kubernetes 1.34"));

    project.scenario("plans", &format!("{CONFIG_MAP}steps: [plan]").replace("green", "red"));
    assert_eq!(status("", 1), "differs");
    assert_eq!(project.read(RELEASE), recorded);
    assert_eq!(project.read(&format!("{RELEASE}.new")), recorded.replace("green", "red"));

    // A binary given by path is shown its difference from the newest release, and is recorded apart from it.
    let by_path = format!("--provider '{}' --provider-version 3.1.0", project.provider("3.1.0").display());
    assert_eq!(status(&by_path, 0), "differs");
    assert_eq!(status(&format!("{by_path} --update"), 0), "match");
    assert!(project.read(DEV).contains("\"red\""));
    assert_eq!(project.read(RELEASE), recorded);

    fs::rename(project.path(&format!("{RELEASE}.new")), project.path(RELEASE)).unwrap();
    assert_eq!(status("--strict", 0), "match");
}

#[test]
fn the_built_in_suite_runs_from_an_empty_folder_and_leaves_nothing() {
    let project = Project::new();
    let (finished, results) = project.run("istio/import-change --strict");
    finished.exits(0);
    let result = results.is("istio/import-change", "known-bug 5 succeeds");
    assert_eq!(result["snapshot"], "match");
    assert!(
        result["transcript"]
            .as_str()
            .unwrap()
            .contains("sent spec.http[1].match[0].uri.exact, which the manifest does not declare")
    );
    assert_eq!(fs::read_dir(project.temporary()).unwrap().count(), 0);
    assert_eq!(project.processes(), []);
}
