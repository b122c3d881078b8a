description: A Secret with a blank type is refused, or else is not replaced at each apply.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_secret_v1" "example" {
    metadata {
      name = "example"
      namespace = var.namespace
    }
    type = ""
  }
steps:
  - apply: {name: create, may_fail: true}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: create
    check: converges
    message: type
