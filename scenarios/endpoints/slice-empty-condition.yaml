description: An EndpointSlice with an empty condition block leaves an empty plan.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/2208]
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.22.0"}
hcl: |
  resource "kubernetes_endpoint_slice_v1" "shop" {
    metadata {
      name      = "shop"
      namespace = var.namespace
    }
    address_type = "IPv4"
    endpoint {
      addresses = ["192.0.2.7"]
      condition {}
    }
    port {
      name         = "web"
      port         = 80
      app_protocol = "http"
    }
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.23.0"
    step: create
    check: converges
