# verdict: fail 2 expectation
description: An address with no key stands for all its instances.
hcl: |
  resource "kubernetes_config_map_v1" "a" {
    metadata {
      name      = each.key
      namespace = var.namespace
    }
    for_each = toset(["x", "y"])
  }
steps:
  - apply
  - assert: {state: kubernetes_config_map_v1.a, absent: true}
