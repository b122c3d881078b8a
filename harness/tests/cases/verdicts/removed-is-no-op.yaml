# verdict: fail 3 expectation
# says: the plan is forget
description: A `removed` block is expected to change nothing.
hcl: |
  resource "kubernetes_config_map_v1" "a" {
    metadata {
      name      = "a"
      namespace = var.namespace
    }
  }
steps:
  - apply
  - configure:
      hcl: |
        removed {
          from = kubernetes_config_map_v1.a
          lifecycle { destroy = false }
        }
  - apply: {name: drop, expect: no-op}
