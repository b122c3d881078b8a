description: A taint whose node has been deleted does not stop a plan.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/pull/2099
  - https://github.com/hashicorp/terraform-provider-kubernetes/pull/2402
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.18.0"}
hcl: |
  resource "kubernetes_node_taint" "rack" {
    metadata {
      name = "rack-${var.namespace}"
    }
    force = true
    taint {
      key    = "reserved"
      value  = "sales"
      effect = "NoSchedule"
    }
  }
steps:
  - create: {object: {apiVersion: v1, kind: Node, metadata: {name: "rack-${var.namespace}"}}}
  - apply: {skip_checks: [converges]}
  - delete: {apiVersion: v1, kind: Node, name: "rack-${var.namespace}"}
  - plan: {name: replan}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.18.0..2.29.0"
    step: replan
    check: succeeds
    message: not found
