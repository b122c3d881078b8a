description: A ClusterIP Service can become an ExternalName Service.
tags: [basic]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_service_v1" "shop" {
    metadata {
      name      = "shop"
      namespace = var.namespace
    }
    spec {
      type = "ClusterIP"
      port {
        port = 80
      }
    }
  }
steps:
  - apply
  - edit:
      kubernetes_service_v1.shop:
        - {op: replace, path: /spec/type, value: ExternalName}
        - {op: add, path: /spec/external_name, value: shop.example.invalid}
  - apply: {name: change, expect: [update, replace]}
