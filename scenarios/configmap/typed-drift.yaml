description: A value that someone changes by hand in a typed ConfigMap is put back.
tags: [basic, drift]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_config_map_v1" "notes" {
    metadata {
      name      = "notes"
      namespace = var.namespace
    }
    data = { colour = "green" }
  }
steps:
  - apply
  - patch: {object: kubernetes_config_map_v1.notes, merge: {data: {colour: pink}}}
  - apply: {name: repair, expect: update}
