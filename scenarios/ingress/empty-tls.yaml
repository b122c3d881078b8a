description: An empty tls block reaches the Ingress.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/2344]
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_ingress_v1" "door" {
    metadata {
      name      = "door"
      namespace = var.namespace
    }
    spec {
      tls {}
      default_backend {
        service {
          name = "shop"
          port {
            number = 8443
          }
        }
      }
    }
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.7.0..2.24.0"
    step: create
    check: converges
