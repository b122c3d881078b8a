description: New data for an immutable ConfigMap replaces it.
tags: [basic]
requires: {provider: hashicorp/kubernetes, version: ">=2.14.0", kubernetes: ">=1.19"}
hcl: |
  resource "kubernetes_config_map_v1" "notes" {
    metadata {
      name      = "notes"
      namespace = var.namespace
    }
    data      = { colour = "green" }
    immutable = true
  }
steps:
  - apply
  - edit:
      kubernetes_config_map_v1.notes: [{op: replace, path: /data/colour, value: blue}]
  - apply: {name: change, expect: [update, replace]}
