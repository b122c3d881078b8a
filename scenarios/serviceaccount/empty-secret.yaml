description: An empty secret block of a ServiceAccount is refused, or else leaves an empty plan.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.13.0"}
hcl: |
  resource "kubernetes_service_account_v1" "robot" {
    metadata {
      name      = "robot"
      namespace = var.namespace
    }
    secret {}
  }
steps:
  - apply: {name: create, may_error: secret}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.13.0"
    step: create
    check: converges
    message: secret[0]
