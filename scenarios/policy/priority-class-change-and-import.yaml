description: A PriorityClass can be changed in place and imported.
tags: [basic, import]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0", kubernetes: ">=1.19"}
hcl: |
  resource "kubernetes_priority_class_v1" "urgent" {
    metadata {
      name = "urgent-${var.namespace}"
    }
    value       = 100
    description = "first"
  }
steps:
  - apply
  - edit:
      kubernetes_priority_class_v1.urgent: [{op: replace, path: /description, value: second}]
  - apply: {name: change, expect: update}
  - forget: kubernetes_priority_class_v1.urgent
  - import: kubernetes_priority_class_v1.urgent
  - plan: {name: replan, expect: no-op}
