description: A second parameters block of an IngressClass is refused, and never dropped.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_ingress_class_v1" "edge" {
    metadata { name = "edge-${var.namespace}" }
    spec {
      controller = "example.com/edge"
      parameters {
        kind = "Settings"
        name = "one"
      }
      parameters {
        kind = "Settings"
        name = "two"
      }
    }
  }
steps:
  - apply: {name: create, may_error: Too many parameters blocks}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: create
    check: converges
    message: parameters[1]
