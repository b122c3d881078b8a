description: A user can be removed from in front of a ServiceAccount in a binding.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2748]
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_cluster_role_binding_v1" "readers" {
    metadata {
      name = "readers-${var.namespace}"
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
      kind      = "ServiceAccount"
      name      = "clerk"
      namespace = var.namespace
      api_group = ""
    }
  }
steps:
  - apply
  - edit:
      kubernetes_cluster_role_binding_v1.readers: [{op: remove, path: /subject/0}]
  - apply: {name: change, expect: update}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: change
    check: succeeds
    message: subjects[0].apiGroup
