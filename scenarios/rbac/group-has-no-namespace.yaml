description: A group in a binding has no namespace.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/710
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1072
tags: [report]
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
      kind      = "Group"
      name      = "accounts"
      api_group = "rbac.authorization.k8s.io"
    }
  }
steps:
  - apply
  - assert: {name: sent, object: kubernetes_role_binding_v1.readers, lacks: [/subjects/0/namespace]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: sent
    check: expectation
    message: subjects[0].namespace
