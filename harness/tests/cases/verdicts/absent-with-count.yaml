# verdict: fail 2 expectation
description: A resource with instances is said to be absent.
hcl: |
  resource "kubernetes_config_map_v1" "a" {
    count = 1
    metadata {
      name      = "a"
      namespace = var.namespace
    }
  }
steps: [apply, {assert: {state: kubernetes_config_map_v1.a, absent: true}}]
