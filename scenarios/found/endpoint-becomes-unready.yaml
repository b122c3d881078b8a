description: An endpoint whose ready condition is removed has none, and does not become unready.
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
    }
  }
steps:
  - apply: {name: create, skip_checks: [converges]}
  - edit:
      kubernetes_endpoint_slice_v1.example:
        - {op: remove, path: /endpoint/0/condition/ready}
  - apply: {name: change, expect: [update, replace]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.22.0"
    step: change
    check: live
    message: conditions.ready
    workaround: Keep ready = true in the condition block.
    workaround_scenario: endpoints/slice-ready-workaround
