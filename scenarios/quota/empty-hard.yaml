description: A ResourceQuota with an empty map of limits does not crash the provider.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2709
  - https://github.com/hashicorp/terraform-provider-kubernetes/pull/2929
tags: [report, crash]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_resource_quota_v1" "budget" {
    metadata {
      name      = "budget"
      namespace = var.namespace
    }
    spec {
      hard = {}
    }
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: create
    check: succeeds
    message: interface {} is nil
