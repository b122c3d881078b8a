//! The steps and options that no scenario of the suite shows at work, and runs that must take turns.

use crate::support::{CONFIG_MAP, Project};

fn crd(field: &str) -> String {
    format!(
        "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {{name: dials.steps.test}}
spec:
  group: steps.test
  scope: Cluster
  names: {{kind: Dial, plural: dials}}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {{openAPIV3Schema: {{type: object, properties: {{{field}: {{type: integer}}}}}}}}
"
    )
}

#[test]
fn scenarios_that_want_one_name_take_turns() {
    let project = Project::new();
    for field in ["left", "right"] {
        project.write(&format!("crds/{field}.yaml"), crd(field));
        project.scenario(
            field,
            &format!(
                "crds: [{field}.yaml]
manifests:
  dial: {{apiVersion: steps.test/v1, kind: Dial, metadata: {{name: fixed}}, {field}: 1}}
  note: {{apiVersion: v1, kind: ConfigMap, metadata: {{name: fixed, namespace: fixed}}}}
steps: [apply, {{assert: {{object: dial, has: {{{field}: 1}}}}}}, {{forget: dial}}, {{forget: note}}]"
            ),
        );
    }
    let (finished, results) = project.run("--jobs 4");
    finished.exits(0);
    results.is("left", "pass");
    results.is("right", "pass");
}

#[test]
fn deletions_finish_or_are_unsupported() {
    let project = Project::new();
    project.scenario(
        "built-in",
        "manifests:
  job:
    apiVersion: batch/v1
    kind: Job
    metadata: {name: once, labels: {role: once}}
    spec:
      manualSelector: true
      selector: {matchLabels: {role: once}}
      template:
        metadata: {labels: {role: once}}
        spec: {restartPolicy: Never, containers: [{name: main, image: example.invalid/once}]}
  claim:
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  space: {apiVersion: v1, kind: Namespace, metadata: {name: '${var.namespace}-more'}}
steps: [apply, destroy, {assert: {object: job, absent: true}}, {assert: {object: space, absent: true}}]",
    );
    project.scenario(
        "foreign",
        "manifests:\n  held: {apiVersion: v1, kind: ConfigMap, metadata: {name: held, finalizers: [example.com/hold]}}\nsteps: [apply]",
    );
    let (finished, results) = project.run("");
    finished.exits(0).says("waits for the finalizer example.com/hold");
    results.is("built-in", "pass");
    results.is("foreign", "unsupported");
}

#[test]
fn another_release_cannot_fail_the_tested_one() {
    let project = Project::new();
    project.scenario(
        "fails-there",
        &format!("{CONFIG_MAP}steps: [{{use: 2.24.0}}, {{plan: {{expect: delete}}}}, {{use: tested}}, plan]"),
    );
    project.scenario("downgrade", &format!("{CONFIG_MAP}steps: [apply, {{use: 2.24.0}}, plan]"));
    project.scenario(
        "upgrade",
        &format!("{CONFIG_MAP}steps: [{{use: v2.24.0}}, apply, {{use: tested}}, {{plan: {{expect: no-op}}}}]"),
    );
    let (finished, results) = project.run("");
    finished.exits(0).says("which is not under test").says("state that a newer release wrote");
    results.is("fails-there", "unsupported");
    results.is("downgrade", "unsupported");
    results.is("upgrade", "pass");
}

#[test]
fn a_profile_adds_a_provider_with_no_rust() {
    let project = Project::new();
    project.write(
        "mine.yaml",
        "source: example/kubernetes
package: terraform-provider-kubernetes
pinned: 3.1.0
config: [{hcl: config_path = var.kubeconfig}]
manifest:
  resource: kubernetes_manifest
  field_manager: Terraform
  import_id: 'apiVersion={{ apiVersion }},kind={{ kind }},namespace={{ namespace }},name={{ name }}'
  body: manifest = {{ manifest }}",
    );
    project.scenario("imports", &format!("{CONFIG_MAP}steps: [{{create: settings}}, {{import: settings}}, apply]"));
    let (finished, results) =
        project.run("--profile mine.yaml --provider example/kubernetes --provider hashicorp/helm");
    finished.exits(0).says("hashicorp/helm cannot render manifests");
    assert_eq!(results.is("imports", "pass")["provider"]["source"], "example/kubernetes");
}
