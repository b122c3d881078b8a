//! Speed never changes a verdict: a kept provider and fresh ones tell the same story wherever a cache could matter.

use crate::support::{CONFIG_MAP, Project, REPOSITORY};

fn same_both_ways(project: &Project, arguments: &str) -> Vec<String> {
    let [kept, fresh] =
        ["", "--fresh-provider"].map(|mode| project.run(&format!("{arguments} --no-snapshots {mode}")).1.0);
    for (kept, fresh) in kept.iter().zip(&fresh) {
        assert_ne!(kept["verdict"], "fail", "a new failure is always run again with fresh providers: {kept:#}");
        assert!(!kept["concerns"].to_string().contains("unconfirmed"), "{kept:#}");
        for field in ["scenario", "verdict", "transcript"] {
            assert_eq!(kept[field], fresh[field]);
        }
    }
    kept.iter().map(|result| result["verdict"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn where_a_crd_or_the_release_changes() {
    let project = Project::new();
    let mut changing = Vec::new();
    for file in walkdir::WalkDir::new(format!("{REPOSITORY}/scenarios")).sort_by_file_name().into_iter().flatten() {
        let text = std::fs::read_to_string(file.path()).unwrap_or_default();
        if ["- crds:", "- use:", "CustomResourceDefinition"].iter().any(|mark| text.contains(mark)) {
            changing.push(format!("'{}'", file.path().display()));
        }
    }
    // The suite's own tests hold kept providers to the same snapshots.
    let command = format!("run --suite '{REPOSITORY}' {} --strict --fresh-provider", changing.join(" "));
    project.tfconform(&command).exits(0).says(" pass, ").says(" known-bug");
}

#[test]
fn where_aliases_have_other_settings() {
    let (project, mut hcl) = (Project::new(), String::new());
    for alias in ["a", "b", "c"] {
        hcl += &format!(
            r#"
  provider "kubernetes" {{
    alias         = "{alias}"
    config_path   = var.kubeconfig
    ignore_labels = ["^{alias}$"]
  }}
  resource "kubernetes_config_map_v1" "{alias}" {{
    provider = kubernetes.{alias}
    metadata {{
      name      = "{alias}"
      namespace = var.namespace
    }}
  }}"#
        );
    }
    let label = |alias| {
        format!(
            "{{patch: {{object: kubernetes_config_map_v1.{alias}, merge: {{metadata: {{labels: {{{alias}: x}}}}}}}}}}"
        )
    };
    let steps = format!("[apply, {}, {{plan: {{expect: no-op}}}}]", ["a", "b", "c"].map(label).join(", "));
    project.scenario("aliases", &format!("hcl: |{hcl}\nsteps: {steps}"));
    assert_eq!(same_both_ways(&project, ""), ["pass"]);
}

#[test]
fn where_a_provider_works_only_after_it_has_served_its_schema() {
    let project = Project::new();
    project.scenario("plans", &format!("{CONFIG_MAP}steps: [plan]"));
    assert_eq!(same_both_ways(&project, "--provider 2.25.0"), ["unsupported"]);
}

#[test]
fn where_the_providers_answer_crashes_the_engine() {
    let arguments = "free-form/uneven-nested-lists --provider 2.6.0 --engine tofu --engine terraform";
    assert_eq!(same_both_ways(&Project::new(), arguments), ["known-bug", "known-bug"]);
}

#[test]
fn where_the_provider_crashes() {
    let project = Project::new();
    project.scenario(
        "panics",
        "manifests:
  web:
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec: {ports: [{name: a, port: 1, protocol: TCP, targetPort: 1}, {name: b, port: 2, protocol: TCP, targetPort: admin}]}
steps: [apply]
known_bugs: [{provider: hashicorp/kubernetes, version: 2.7.1, step: 1, check: succeeds, message: 'panic: lists must only contain one type'}]",
    );
    assert_eq!(
        same_both_ways(&project, "--provider 2.7.1 --engine tofu --engine terraform"),
        ["known-bug", "known-bug"]
    );
}
