description: A RuntimeClass's handler cannot change, so a new one replaces it.
tags: [basic]
requires: {provider: hashicorp/kubernetes, version: ">=2.21.0"}
hcl: |
  resource "kubernetes_runtime_class_v1" "sandbox" {
    metadata {
      name = "sandbox-${var.namespace}"
    }
    handler = "first"
  }
steps:
  - apply
  - configure:
      hcl: |
        resource "kubernetes_runtime_class_v1" "sandbox" {
          metadata {
            name = "sandbox-${var.namespace}"
          }
          handler = "second"
        }
  - apply: {name: change, expect: replace}
