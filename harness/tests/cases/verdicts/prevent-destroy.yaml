# verdict: error
description: The scenario forbids its own final destroy.
hcl: |
  resource "kubernetes_config_map_v1" "a" {
    metadata {
      name      = "a"
      namespace = var.namespace
    }
    lifecycle { prevent_destroy = true }
  }
steps:
  - apply
