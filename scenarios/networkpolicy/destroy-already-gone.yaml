description: A NetworkPolicy that has gone since the last refresh can be destroyed.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/1999]
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_network_policy_v1" "fence" {
    metadata {
      name      = "fence"
      namespace = var.namespace
    }
    spec {
      policy_types = ["Ingress"]
      pod_selector {}
    }
  }
steps:
  - apply
  - delete: kubernetes_network_policy_v1.fence
  - apply: {name: remove, destroy: true, refresh: false}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.7.0..2.17.0"
    step: remove
    check: succeeds
    message: not found
