description: The first of two subjects can be removed from a RoleBinding, which can then be imported.
tags: [basic, import]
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
    subject {
      kind      = "Group"
      name      = "accounts"
      api_group = "rbac.authorization.k8s.io"
    }
  }
steps:
  - apply
  - edit:
      kubernetes_role_binding_v1.readers: [{op: remove, path: /subject/0}]
  - apply: {name: change, expect: update}
  - forget: kubernetes_role_binding_v1.readers
  - import: kubernetes_role_binding_v1.readers
  - plan: {name: replan, expect: no-op}
