description: A NodePort Service can become a LoadBalancer in place.
tags: [basic]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_service_v1" "shop" {
    metadata {
      name      = "shop"
      namespace = var.namespace
    }
    spec {
      type = "NodePort"
      port {
        port = 80
      }
    }
  }
steps:
  - apply
  - edit:
      kubernetes_service_v1.shop: [{op: replace, path: /spec/type, value: LoadBalancer}]
  - apply: {name: change, expect: update}
