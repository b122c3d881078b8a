//! Exported scripts reproduce the founding bugs with no tfconform, on a cluster that `--keep` left.

use std::process::Command;

use crate::support::{CONFIG_MAP, Finished, KeptCluster, Project};

fn reproduce(cluster: &KeptCluster, scenario: &str, release: &str) -> Finished {
    let project = Project::new();
    project.tfconform(&format!("export '{scenario}' --provider {release} --out 'out dir'")).exits(0);
    Finished::of(&mut cluster.reproduction(&project.path("out dir"), release))
}

#[test]
fn the_founding_bugs_fail_and_their_controls_pass() {
    let cluster = KeptCluster::start();
    let bugs = [
        ("istio/import-change", "3.1.0", "must validate one and only"),
        ("deployment/import-reorder-env", "3.1.0", "may not be specified when `value` is not empty"),
        ("argocd/crd-upgrade", "3.1.0", "Failed to transform List value into Tuple of different length"),
        ("gateway/annotate", "3.1.0", "spec: Required value"),
        ("configmap/annotate", "3.1.0", "+  colour: green"),
        ("serviceaccount/import", "2.11.0", "the plan would replace"),
    ];
    for (id, release, error) in bugs {
        reproduce(&cluster, id, release).exits(1).says(error);
        reproduce(&cluster, &format!("{id}-control"), release).exits(0).says("== Passed.");
    }

    // Without the script's label, a CRD is the user's. This scenario starts from an older one than the cluster has.
    let mut kubectl = Command::new(cluster.project.package("kubernetes-client@1.34.3").join("bin/kubectl"));
    kubectl.arg("--kubeconfig").arg(cluster.kubeconfig()).env("HOME", cluster.project.path(""));
    Finished::of(kubectl.args(["label", "crd", "--all", "tfconform-reproduction-"])).exits(0);
    reproduce(&cluster, "argocd/crd-upgrade", "3.1.0").exits(2).says("has another definition of the CRD");
}

#[test]
fn a_users_text_stays_text_and_a_kept_folder_works_by_hand() {
    let cluster = KeptCluster::start();
    cluster.finished.says("To end them:");
    Finished::of(Command::new(cluster.folder.join("tofu")).args(["plan", "-no-color"])).exits(0).says("No changes.");

    let text = r#""$(exit 9) `exit 9` ' \" ${var.namespace} $${var.namespace} %{if} \\""#;
    let scenario = |last: &str| {
        let body = format!(
            "description: \"one\\nexit 7\"\n{CONFIG_MAP}steps:
  - create: {{name: \"$(exit 9)\", object: settings}}
  - patch: {{object: settings, merge: {{data: {{a.b: {text}}}}}}}
  - import: settings
  - assert: {{object: settings, has: {{data: {{a.b: {last}}}}}, lacks: [/data/other]}}"
        );
        cluster.project.write("odd.yaml", body).display().to_string()
    };
    reproduce(&cluster, &scenario(text), "3.1.0").exits(0).says("== Passed.");
    reproduce(&cluster, &scenario("other"), "3.1.0").exits(1).says("FAILED: field");

    std::fs::remove_dir_all(cluster.folder.join("../..").canonicalize().unwrap()).unwrap();
    cluster.project.until("the kept cluster has ended with its folder", || cluster.project.processes().is_empty());
}

#[test]
fn a_step_that_a_script_cannot_do_is_refused_by_name() {
    let project = Project::new();
    project.scenario(
        "waits",
        &format!("{CONFIG_MAP}steps: [{{apply: {{name: slow, meanwhile: [{{delete: settings}}]}}}}]"),
    );
    project.tfconform("export waits --out out").exits(2).says("cannot export step 1. apply").says("`meanwhile`");
    assert!(!project.path("out").exists());
}
