description: Labelling a ConfigMap keeps the data that another resource gave it.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1690]
tags: [report, configmap, field-manager]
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
  - assert:
      name: both
      object: {apiVersion: v1, kind: ConfigMap, name: shared}
      has: {metadata: {labels: {tier: gold}}, data: {colour: green}}
  - plan: {expect: no-op}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.10.0"
    step: both
    check: expectation
    message: data.colour
    links:
      - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1690
      - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2726
    workaround: Give each resource that writes to the object a field_manager of its own.
    workaround_scenario: configmap/labels-beside-data-workaround
