description: A ClusterRole that is replaced when its last rule is removed grants nothing.
tags: [workaround]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
checks: [clears]
hcl: |
  resource "terraform_data" "rules" {
    input = "some"
  }
  resource "kubernetes_cluster_role_v1" "readers" {
    metadata {
      name = "readers-${var.namespace}"
    }
    rule {
      api_groups = [""]
      resources  = ["pods"]
      verbs      = ["get"]
    }
    lifecycle {
      replace_triggered_by = [terraform_data.rules]
    }
  }
steps:
  - apply
  - edit:
      kubernetes_cluster_role_v1.readers: [{op: remove, path: /rule}]
      terraform_data.rules: [{op: replace, path: /input, value: none}]
  - apply: {name: change, expect: {kubernetes_cluster_role_v1.readers: replace}}
  - assert: {object: kubernetes_cluster_role_v1.readers, lacks: [/rules/0]}
