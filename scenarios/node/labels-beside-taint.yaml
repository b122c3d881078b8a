description: Labels can be planned for a node that was tainted under the same field manager.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/2246]
tags: [report, crash]
requires: {provider: hashicorp/kubernetes, version: ">=2.10.0"}
# The patch writes what kubernetes_node_taint writes, under the same field manager.
hcl: |
  resource "kubernetes_labels" "rack" {
    metadata {
      name = "rack-${var.namespace}"
    }
    api_version = "v1"
    kind        = "Node"
    labels      = { tier = "back" }
  }
steps:
  - create: {object: {apiVersion: v1, kind: Node, metadata: {name: "rack-${var.namespace}"}}}
  - apply
  - patch:
      object: {apiVersion: v1, kind: Node, name: 'rack-${var.namespace}'}
      manager: Terraform
      apply: {spec: {taints: [{key: reserved, effect: NoSchedule}]}}
  - plan: {name: replan}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.10.0..2.23.0"
    step: replan
    check: succeeds
    message: interface {} is nil
