description: An EndpointSlice with a UDP port settles.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.22.0"}
hcl: |
  resource "kubernetes_endpoint_slice_v1" "example" {
    metadata {
      name = "example"
      namespace = var.namespace
    }
    address_type = "IPv4"
    endpoint {
      condition {
        ready = true
      }
      addresses = ["192.0.2.1"]
    }
    port {
      name = "web"
      app_protocol = "alpha"
      port = 8080
      protocol = "UDP"
    }
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.22.0"
    step: create
    check: converges
    message: protocol
