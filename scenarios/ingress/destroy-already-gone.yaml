description: An Ingress that has gone since the last refresh can be destroyed.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0", kubernetes: ">=1.19"}
hcl: |
  resource "kubernetes_ingress_v1" "shop" {
    metadata {
      name      = "shop"
      namespace = var.namespace
    }
    spec {
      default_backend {
        service {
          name = "shop"
          port {
            number = 80
          }
        }
      }
    }
  }
steps:
  - apply
  - delete: kubernetes_ingress_v1.shop
  - apply: {name: remove, destroy: true, refresh: false}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: remove
    check: succeeds
    message: not found
