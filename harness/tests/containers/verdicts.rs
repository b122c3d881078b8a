//! A scenario's verdict does not depend on the kind of cluster.

use std::collections::BTreeMap;

use crate::{
    exposure::assert_is_private,
    kept::Kept,
    podman::{assert_nothing_is_left, start_afresh},
    support::{Project, REPOSITORY},
};

/// Objects whose deletion waits for a controller.
const FINALIZED: &str = r#"manifests:
  claim:
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], storageClassName: none, resources: {requests: {storage: 1Gi}}}
  space: {apiVersion: v1, kind: Namespace, metadata: {name: "${var.namespace}-more"}}
hcl: |
  resource "kubernetes_manifest" "job" {
    computed_fields = ["metadata.labels", "metadata.annotations", "spec.template.metadata.labels"]
    manifest = {
      apiVersion = "batch/v1"
      kind       = "Job"
      metadata   = { name = "once", namespace = var.namespace }
      spec = {
        suspend  = true
        template = { spec = { restartPolicy = "Never", containers = [{ name = "once", image = "localhost/none" }] } }
      }
    }
  }
steps: [apply]
"#;

/// Scenarios whose verdicts depend on the node. They hold the simulated one to kind's.
const ON_THE_NODE: &str = "deployment/change-image deployment/recreate-strategy deployment/remove-init-container \
    deployment/import-reorder-env daemonset/change-image statefulset/scale-to-zero statefulset/import-claim-template \
    job/change-ttl job/destroy-already-gone found/pod-generated-name service/node-port-to-load-balancer \
    storage/claim-without-class";

/// Runs a part of the repository's suite, snapshots included, and returns each scenario's outcome.
fn outcomes(arguments: &str, kubernetes: &str) -> BTreeMap<String, String> {
    let (finished, results) = Project::new().run(&format!("--suite '{REPOSITORY}' {arguments}"));
    finished.exits(0);
    assert!(results.0.iter().all(|result| result["kubernetes"] == kubernetes), "{}", finished.text);
    let outcome = |result: &serde_json::Value| format!("{} {} {}", result["verdict"], result["step"], result["check"]);
    let judged = results.0.iter().filter(|result| result["verdict"] != "unsupported");
    judged.map(|result| (result["scenario"].as_str().unwrap().to_owned(), outcome(result))).collect()
}

#[test]
#[ignore = "needs podman: cargo xtask test-containers"]
fn the_four_kinds_agree() {
    start_afresh();
    let listed = Project::new().tfconform(&format!("list --suite '{REPOSITORY}' --tag smoke --tag controllers"));
    let tagged = listed.exits(0).stdout.lines().filter_map(|line| line.split(' ').next()).filter(|id| id.contains('/'));
    let ids = Vec::from_iter(tagged).join(" ");
    let on = |cluster: &str| outcomes(&format!("--strict {ids} {ON_THE_NODE} {cluster}"), "1.34.3");
    let local = on("--cluster local");
    assert!(local.values().any(|outcome| outcome.contains("pass")), "{local:#?}");
    assert!(local.values().any(|outcome| outcome.contains("known-bug")), "{local:#?}");
    assert_eq!(on("--cluster container"), local);
    assert_nothing_is_left();

    let kind = on("--cluster kind");
    assert_nothing_is_left();
    let mut common = kind.clone();
    common.retain(|id, _| !id.starts_with("controllers/"));
    assert_eq!(common, local);
    let with_controllers = std::fs::read_dir(format!("{REPOSITORY}/scenarios/controllers")).unwrap().count();
    assert_eq!(kind.len(), local.len() + with_controllers);

    let kept = Kept::start("kind");
    assert_is_private(&kept);
    let before = kept.inventory();
    assert_eq!(on(&kept.flags()), kind);
    controllers_are_respected(&kept);
    assert_eq!(kept.inventory(), before);
    kept.remove();
    assert_nothing_is_left();
}

#[test]
#[ignore = "needs podman: cargo xtask test-containers"]
fn the_founding_bugs_show_on_kind_with_an_older_minor() {
    start_afresh();
    let found = outcomes("--tag founding --cluster kind --kubernetes 1.31", "1.31.4");
    assert!(found.values().filter(|outcome| outcome.contains("known-bug")).count() >= 4, "{found:#?}");
    assert!(!found.values().any(|outcome| outcome.contains("fixed")), "{found:#?}");
    assert_nothing_is_left();
}

/// What only a cluster with controllers can show, on one that is there anyway.
fn controllers_are_respected(kept: &Kept) {
    let project = Project::new();
    let pod =
        "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: localhost/absent}]}}";
    let waits = "{assert: {object: pod, has: {status: {phase: Running}}, within: 10s}}";
    project.scenario(
        "no-image",
        &format!("requires: {{controllers: true}}\nmanifests: {{pod: {pod}}}\nsteps: [{{create: pod}}, {waits}]"),
    );
    let held = "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: held, finalizers: [example.com/hold]}}";
    project.scenario("held", &format!("manifests: {{role: {held}}}\nsteps: [{{create: role}}]"));
    let (finished, results) = project.run(&kept.flags());
    results.is("held", "pass");
    results.is("no-image", "error");
    finished.says("the cluster cannot run the scenario's pod p");
}

#[test]
#[ignore = "needs podman: cargo xtask test-containers"]
fn a_job_a_claim_and_a_namespace_can_be_destroyed_in_containers() {
    start_afresh();
    let project = Project::new();
    project.scenario("finalized", FINALIZED);
    project.run("--cluster container").1.is("finalized", "pass");
}

#[test]
#[ignore = "needs podman: cargo xtask test-containers"]
fn the_api_server_in_a_container_reaches_the_harnesss_webhook() {
    start_afresh();
    let case = format!("--cluster container '{REPOSITORY}/harness/tests/cases/access/webhook-denies.yaml'");
    Project::new().run(&case).1.is("webhook-denies", "pass");
}
