description: A removed block drops a ConfigMap from state and leaves the object.
tags: [basic, upgrade]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0", engine_version: ">=1.10.0"}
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
        removed {
          from = kubernetes_config_map_v1.notes
          lifecycle {
            destroy = false
          }
        }
  - apply: {name: remove, expect: forget}
  - assert: {object: {apiVersion: v1, kind: ConfigMap, name: notes}, has: {data: {colour: green}}}
