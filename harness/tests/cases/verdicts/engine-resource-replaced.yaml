# verdict: pass
description: The engine replaces its own resource, as it was asked to.
hcl: |
  resource "kubernetes_config_map_v1" "a" {
    metadata {
      name      = "a"
      namespace = var.namespace
    }
    data = { x = "1" }
  }
  resource "terraform_data" "revision" {
    triggers_replace = "1"
  }
steps:
  - apply
  - edit: {terraform_data.revision: [{op: replace, path: /triggers_replace, value: "2"}]}
  - apply
