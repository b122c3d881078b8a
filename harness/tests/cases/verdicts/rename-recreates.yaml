# verdict: fail 3 in-place or fail 3 succeeds
description: A new address deletes the object and creates it again.
hcl: |
  resource "kubernetes_config_map" "c" {
    metadata {
      name      = "c"
      namespace = var.namespace
    }
  }
steps:
  - apply
  - configure:
      hcl: |
        resource "kubernetes_config_map_v1" "c" {
          metadata {
            name      = "c"
            namespace = var.namespace
          }
        }
  - apply
