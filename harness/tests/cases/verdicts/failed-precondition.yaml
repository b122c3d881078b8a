# verdict: error
description: A condition of the scenario's own is false.
hcl: |
  resource "kubernetes_config_map_v1" "a" {
    metadata {
      name      = "a"
      namespace = var.namespace
    }
    lifecycle {
      precondition {
        condition     = var.namespace == ""
        error_message = "Never."
      }
    }
  }
steps:
  - plan
