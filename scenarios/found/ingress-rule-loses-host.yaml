description: An Ingress whose rule loses its host is the same as a new one with that rule.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.9.0"}
hcl: |
  resource "kubernetes_ingress_v1" "example" {
    metadata {
      name = "example"
      namespace = var.namespace
    }
    spec {
      default_backend {
        service {
          name = "web"
          port {
            number = 80
          }
        }
      }
      rule {
        host = "alpha.example.com"
      }
    }
  }
steps:
  - apply: {name: create, skip_checks: [converges]}
  - edit:
      kubernetes_ingress_v1.example:
        - {op: remove, path: /spec/rule/0/host}
  - apply: {name: change, expect: [update, replace]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.9.0"
    step: change
    check: live
    message: spec.rules
