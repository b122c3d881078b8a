description: A new handler replaces a RuntimeClass, because that field cannot change.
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
  - edit:
      kubernetes_runtime_class_v1.sandbox: [{op: replace, path: /handler, value: second}]
  - apply: {name: change, expect: replace}
