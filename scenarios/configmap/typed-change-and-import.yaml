description: A key can be removed from a typed ConfigMap, which can then be imported.
tags: [basic, import]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_config_map_v1" "notes" {
    metadata {
      name      = "notes"
      namespace = var.namespace
    }
    data = { colour = "green", size = "large" }
  }
steps:
  - apply
  - edit:
      kubernetes_config_map_v1.notes: [{op: remove, path: /data/size}]
  - apply: {name: change, expect: update}
  - forget: kubernetes_config_map_v1.notes
  - import: kubernetes_config_map_v1.notes
  - plan: {name: replan, expect: no-op}
