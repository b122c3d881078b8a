description: A Service that release 2.10.0 created needs no change.
tags: [basic, upgrade]
requires: {provider: hashicorp/kubernetes, version: ">=2.10.0"}
hcl: |
  resource "kubernetes_service_v1" "shop" {
    metadata {
      name      = "shop"
      namespace = var.namespace
    }
    spec {
      port {
        port = 80
      }
    }
  }
steps:
  - use: 2.10.0
  - apply
  - use: tested
  - plan: {name: replan, expect: no-op}
