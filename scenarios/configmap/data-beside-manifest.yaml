description: Adding data to a ConfigMap that a manifest manages keeps its labels.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2216]
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.10.0"}
manifests:
  notes:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: notes, labels: {tier: back}}
hcl: |
  resource "kubernetes_config_map_v1_data" "notes" {
    metadata {
      name      = "notes"
      namespace = var.namespace
    }
    data       = { colour = "green" }
    depends_on = [kubernetes_manifest.notes]
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.10.0"
    step: create
    check: live
    message: labels.tier
    links:
      - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2216
      - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2726
    workaround: Give each resource that writes to the object a field_manager of its own.
    workaround_scenario: configmap/data-beside-manifest-workaround
