description: A moved block takes a ConfigMap to the resource type with the _v1 name.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2812]
tags: [report, upgrade]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0", engine_version: ">=1.10.0"}
hcl: |
  resource "kubernetes_config_map" "notes" {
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
        resource "kubernetes_config_map_v1" "notes" {
          metadata {
            name      = "notes"
            namespace = var.namespace
          }
          data = { colour = "green" }
        }
        moved {
          from = kubernetes_config_map.notes
          to   = kubernetes_config_map_v1.notes
        }
  - apply: {name: move, expect: no-op}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: move
    check: succeeds
    message: [Move Resource State Not Supported, MoveResourceState method is not supported]
