# verdict: fail 4 sends
# says: data.colour of configmaps/shared is absent
description: Labelling a ConfigMap keeps the data that another resource gave it.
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
        }
  # The assertion names the loss; a plan that does not converge would only hint at it.
  - apply: {name: label, skip_checks: [converges]}
