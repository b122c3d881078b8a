description: A new address updates an EndpointSlice in place.
tags: [basic]
requires: {provider: hashicorp/kubernetes, version: ">=2.23.0"}
hcl: |
  resource "kubernetes_endpoint_slice_v1" "shop" {
    metadata {
      name      = "shop"
      namespace = var.namespace
    }
    address_type = "IPv4"
    endpoint {
      addresses = ["192.0.2.7"]
      condition {
        ready = true
      }
    }
    port {
      name         = "web"
      port         = 80
      app_protocol = "http"
    }
  }
steps:
  - apply
  - edit:
      kubernetes_endpoint_slice_v1.shop: [{op: replace, path: /endpoint/addresses/0, value: 192.0.2.8}]
  - apply: {name: change, expect: update}
