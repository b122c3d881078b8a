description: A moved block renames a resource and leaves its object alone.
tags: [basic, upgrade]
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
  - configure:
      hcl: |
        resource "kubernetes_config_map_v1" "memo" {
          metadata {
            name      = "notes"
            namespace = var.namespace
          }
          data = { colour = "green" }
        }
        moved {
          from = kubernetes_config_map_v1.notes
          to   = kubernetes_config_map_v1.memo
        }
  - apply: {name: move, expect: no-op}
