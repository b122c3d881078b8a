description: A binding's role cannot change, so a new one replaces it.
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
  - configure:
      hcl: |
        resource "kubernetes_role_binding_v1" "readers" {
          metadata {
            name      = "readers"
            namespace = var.namespace
          }
          role_ref {
            api_group = "rbac.authorization.k8s.io"
            kind      = "ClusterRole"
            name      = "edit"
          }
          subject {
            kind      = "User"
            name      = "auditor"
            api_group = "rbac.authorization.k8s.io"
          }
        }
  - apply: {name: change, expect: replace}
