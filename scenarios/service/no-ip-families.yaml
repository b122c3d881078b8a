description: A Service with an empty list of IP families leaves an empty plan.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_service_v1" "web" {
    metadata {
      name      = "web"
      namespace = var.namespace
    }
    spec {
      ip_families = []
      port { port = 80 }
    }
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.11.0"
    step: create
    check: converges
    message: ip_families
