# verdict: error
description: The name is close to one of the engine's own.
hcl: |
  resource "kubernetes_config_map_v1" "a" {
    metadata {
      name      = "a"
      namespace = var.namespace
    }
    depend_on = []
  }
steps:
  - plan
