description: Endpoints can be changed in place and imported.
tags: [basic, import]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_endpoints_v1" "shop" {
    metadata {
      name      = "shop"
      namespace = var.namespace
    }
    subset {
      address {
        ip = "192.0.2.7"
      }
      port {
        port = 80
      }
    }
  }
steps:
  - apply
  - edit:
      kubernetes_endpoints_v1.shop: [{op: replace, path: /subset/address/ip, value: 192.0.2.8}]
  - apply: {name: change, expect: update}
  - forget: kubernetes_endpoints_v1.shop
  - import: kubernetes_endpoints_v1.shop
  - plan: {name: replan, expect: no-op}
