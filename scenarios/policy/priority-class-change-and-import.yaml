description: A PriorityClass can be changed in place and imported.
tags: [basic, import]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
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
  - configure:
      hcl: |
        resource "kubernetes_priority_class_v1" "urgent" {
          metadata {
            name = "urgent-${var.namespace}"
          }
          value       = 100
          description = "second"
        }
  - apply: {name: change, expect: update}
  - forget: kubernetes_priority_class_v1.urgent
  - import: {resource: kubernetes_priority_class_v1.urgent, id: "urgent-${var.namespace}"}
  - plan: {name: replan, expect: no-op}
