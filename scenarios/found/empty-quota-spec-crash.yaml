description: An empty spec of a ResourceQuota does not crash the provider.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_resource_quota_v1" "example" {
    metadata {
      name = "example"
      namespace = var.namespace
    }
    spec {}
  }
steps:
  - apply: {name: create, may_fail: true}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: create
    check: succeeds
    message: interface conversion
