description: An endpoint that spells out its ready condition stays ready when it changes.
tags: [workaround]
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
    }
  }
steps:
  - apply: {name: create}
  - edit:
      kubernetes_endpoint_slice_v1.example:
        - {op: replace, path: /endpoint/0/addresses, value: [192.0.2.2]}
  - apply: {name: change, expect: update}
  - assert: {object: kubernetes_endpoint_slice_v1.example, has: {endpoints: [{conditions: {ready: true}}]}}
