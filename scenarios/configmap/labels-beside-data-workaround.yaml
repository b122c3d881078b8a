description: Labels under a field manager of their own leave the data of another resource alone.
tags: [workaround]
requires: {provider: hashicorp/kubernetes, version: ">=2.10.0"}
hcl: |
  resource "kubernetes_config_map_v1_data" "colour" {
    metadata {
      name      = "shared"
      namespace = var.namespace
    }
    data = { colour = "green" }
  }
steps:
  - create: {object: {apiVersion: v1, kind: ConfigMap, metadata: {name: shared}}}
  - apply: {name: fill}
  - configure:
      hcl: |
        resource "kubernetes_config_map_v1_data" "colour" {
          metadata {
            name      = "shared"
            namespace = var.namespace
          }
          data = { colour = "green" }
        }

        resource "kubernetes_labels" "tier" {
          api_version = "v1"
          kind        = "ConfigMap"
          metadata {
            name      = "shared"
            namespace = var.namespace
          }
          labels = { tier = "gold" }

          field_manager = "labels"
        }
  - apply: {name: label}
  - assert:
      name: both
      object: {apiVersion: v1, kind: ConfigMap, name: shared}
      has: {metadata: {labels: {tier: gold}}, data: {colour: green}}
