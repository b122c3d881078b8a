description: An IngressClass that has gone since the last refresh can be destroyed.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0", kubernetes: ">=1.19"}
hcl: |
  resource "kubernetes_ingress_class_v1" "edge" {
    metadata {
      name = "edge-${var.namespace}"
    }
    spec {
      controller = "example.com/edge"
    }
  }
steps:
  - apply
  - delete: kubernetes_ingress_class_v1.edge
  - apply: {name: remove, destroy: true, refresh: false}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: remove
    check: succeeds
    message: not found
