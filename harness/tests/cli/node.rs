//! The controllers and the simulated node, where a test needs a cluster to itself or a look at this machine.
//! `harness/tests/cases/node` has the rest.

use std::{path::Path, process::Command};

use crate::support::{Finished, KeptCluster, Project};

/// A scenario in which a volume with this folder is bound and released. `makes` is the step that makes it.
fn released_volume(folder: &Path, makes: &str) -> String {
    format!(
        "manifests:
  disk:
    apiVersion: v1
    kind: PersistentVolume
    metadata: {{name: disk}}
    spec:
      hostPath: {{path: '{}'}}
      persistentVolumeReclaimPolicy: Delete
      storageClassName: own
      accessModes: [ReadWriteOnce]
      capacity: {{storage: 1Gi}}
  data:
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {{name: data}}
    spec: {{storageClassName: own, accessModes: [ReadWriteOnce], resources: {{requests: {{storage: 1Gi}}}}}}
  everyone:
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: {{name: everyone}}
    roleRef: {{apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}}
    subjects: [{{apiGroup: rbac.authorization.k8s.io, kind: Group, name: 'system:serviceaccounts'}}]
steps:
  - {makes}
  - assert: {{object: data, has: {{status: {{phase: Bound}}}}, within: 1m}}
  - delete: data
  - assert: {{object: disk, absent: true, within: 1m}}",
        folder.display()
    )
}

#[test]
fn a_host_path_volume_removes_no_folder_of_this_machine() {
    let project = Project::new();
    // The controller manager's own plugin removes such a folder if its path has `/tmp/` in it.
    let file = project.write("tmp/data/precious", "mine");
    let (folder, by_steps) = (file.parent().unwrap(), "create: everyone\n  - create: disk\n  - create: data");
    project.scenario("by-a-step", &released_volume(folder, by_steps));
    project.scenario("by-a-manifest", &released_volume(folder, "apply"));
    let typed = format!(
        "hcl: |
  resource \"kubernetes_persistent_volume_v1\" \"disk\" {{
    metadata {{ name = \"disk\" }}
    spec {{
      access_modes = [\"ReadWriteOnce\"]
      capacity     = {{ storage = \"1Gi\" }}
      persistent_volume_source {{
        host_path {{ path = {folder:?} }}
      }}
    }}
  }}
steps: [apply]"
    );
    project.scenario("by-a-typed-resource", &typed);
    project.scenario("elsewhere", &released_volume(&project.path("tmp/none"), "create: disk\n  - create: data"));
    let results = project.run("").1;
    for id in ["by-a-step", "by-a-manifest", "by-a-typed-resource"] {
        let message = &results.is(id, "error")["message"];
        assert!(message.as_str().unwrap().contains("volume controller could remove"), "{message}");
    }
    results.is("elsewhere", "pass");
    assert_eq!(project.read("tmp/data/precious"), "mine");
}

#[test]
fn a_modules_webhooks_and_api_services_stall_nothing_and_its_pods_need_no_such_node() {
    let project = Project::new();
    project.write("infra/main.tf", include_str!("../modules/operator/main.tf"));
    project.scenario("operator", "module: ../infra\nsteps: [apply]");
    let (_, results) = project.run("");
    let notes = results.is("operator", "pass")["notes"].to_string();
    assert!(
        notes.contains("validatingwebhookconfigurations") && notes.contains("let every request through"),
        "{notes}"
    );
}

#[test]
fn a_namespace_goes_though_its_objects_cannot_be_converted() {
    let project = Project::new();
    let body = "steps:
  - create: {object: {apiVersion: v1, kind: Namespace, metadata: {name: doomed}}}
  - create:
      object:
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: things.example.com}
        spec:
          group: example.com
          scope: Namespaced
          names: {kind: Thing, plural: things}
          conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: 'https://127.0.0.1:9/'}}}
          versions:
            - {name: v1, served: true, storage: true, schema: &schema {openAPIV3Schema: {type: object}}}
            - {name: v2, served: true, storage: false, schema: *schema}
  - create: {object: {apiVersion: example.com/v1, kind: Thing, metadata: {name: thing, namespace: doomed}}}
  - delete: {apiVersion: v1, kind: Namespace, name: doomed}
  - assert: {object: {apiVersion: v1, kind: Namespace, name: doomed}, absent: true}
  - assert: {object: {apiVersion: example.com/v1, kind: Thing, name: thing, namespace: doomed}, absent: true}";
    project.scenario("converts", body);
    project.run("").1.is("converts", "pass");
}

#[test]
fn the_node_goes_on_after_keep_and_ends_with_the_folder() {
    let kept = KeptCluster::start();
    let kubectl = |arguments: &str| {
        let mut command = Command::new(kept.project.package("kubernetes-client@1.34.3").join("bin/kubectl"));
        command.env_clear().env("HOME", kept.project.path("")).env("KUBECONFIG", kept.kubeconfig());
        Finished::of(command.args(arguments.split(' '))).exits(0);
    };
    kubectl("create deployment later --image example.invalid/later");
    kubectl("wait --for condition=Available --timeout 2m deployment/later");
    kept.project
        .temporary()
        .read_dir()
        .unwrap()
        .for_each(|entry| std::fs::remove_dir_all(entry.unwrap().path()).unwrap());
    kept.project.until("the node has ended", || kept.project.processes().is_empty());
}

#[test]
fn a_release_that_does_not_wait_fails_waits() {
    let project = Project::new();
    let case = include_str!("../cases/node/waits-for-late-pods.yaml");
    project.write("scenarios/early.yaml", case.replace("pods: 2s", "pods: never"));
    let (_, results) = project.run("--provider 2.20.0");
    assert!(results.is("early", "fail 2 waits")["message"].as_str().unwrap().contains("daemonsets.apps/till"));
}
