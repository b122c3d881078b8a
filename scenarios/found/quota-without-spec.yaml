description: A ResourceQuota with no spec settles.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_resource_quota_v1" "example" {
    metadata {
      name = "example"
      namespace = var.namespace
    }
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: create
    check: converges
