# verdict: error
# says: nothing creates
description: The namespace is computed, and nothing makes it.
hcl: |
  resource "kubernetes_config_map_v1" "a" {
    metadata {
      name      = "a"
      namespace = "${var.namespace}-other"
    }
  }
steps:
  - apply
