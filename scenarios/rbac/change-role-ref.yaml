description: A new role replaces a RoleBinding, because that field cannot change.
tags: [basic]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_role_binding_v1" "readers" {
    metadata {
      name      = "readers"
      namespace = var.namespace
    }
    role_ref {
      api_group = "rbac.authorization.k8s.io"
      kind      = "ClusterRole"
      name      = "view"
    }
    subject {
      kind      = "User"
      name      = "auditor"
      api_group = "rbac.authorization.k8s.io"
    }
  }
steps:
  - apply
  - edit:
      kubernetes_role_binding_v1.readers: [{op: replace, path: /role_ref/name, value: edit}]
  - apply: {name: change, expect: replace}
