description: The first of two rules can be removed from a Role, which can then be imported.
tags: [basic, import]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_role_v1" "readers" {
    metadata {
      name      = "readers"
      namespace = var.namespace
    }
    rule {
      api_groups = [""]
      resources  = ["pods"]
      verbs      = ["get"]
    }
    rule {
      api_groups = [""]
      resources  = ["services"]
      verbs      = ["get"]
    }
  }
steps:
  - apply
  - edit:
      kubernetes_role_v1.readers: [{op: remove, path: /rule/0}]
  - apply: {name: change, expect: update}
  - forget: kubernetes_role_v1.readers
  - import: kubernetes_role_v1.readers
  - plan: {name: replan, expect: no-op}
