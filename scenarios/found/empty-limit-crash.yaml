description: An empty limit of a LimitRange does not crash the provider.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_limit_range_v1" "example" {
    metadata {
      name = "example"
      namespace = var.namespace
    }
    spec {
      limit {}
    }
  }
steps:
  - apply: {name: create, may_fail: true}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: create
    check: succeeds
    message: interface conversion
