description: Data that is added under a field manager of its own leaves the labels of a manifest alone.
tags: [workaround]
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

    field_manager = "data"
  }
steps:
  - apply: {name: create}
