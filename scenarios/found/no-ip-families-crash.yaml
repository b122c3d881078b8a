description: A Service whose list of IP families becomes empty does not crash the provider.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.11.0", kubernetes: ">=1.21"}
hcl: |
  resource "kubernetes_service_v1" "example" {
    metadata {
      name = "example"
      namespace = var.namespace
    }
    spec {
      port {
        name = "web"
        port = 80
      }
      ip_families = ["IPv4"]
    }
  }
steps:
  - apply: {name: create}
  - edit:
      kubernetes_service_v1.example:
        - {op: remove, path: /spec/ip_families/0}
  - apply: {name: change, may_fail: true}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.11.0"
    step: change
    check: succeeds
    message: index out of range
