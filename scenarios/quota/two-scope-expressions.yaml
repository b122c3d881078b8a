description: A ResourceQuota can have two scope expressions.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1561]
tags: [report, crash]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
# With no hard limits, the provider does not wait for the quota controller.
hcl: |
  resource "kubernetes_resource_quota_v1" "budget" {
    metadata {
      name      = "budget"
      namespace = var.namespace
    }
    spec {
      scope_selector {
        match_expression {
          scope_name = "PriorityClass"
          operator   = "In"
          values     = ["low"]
        }
        match_expression {
          scope_name = "NotTerminating"
          operator   = "Exists"
        }
      }
    }
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.7.0..2.9.0"
    step: create
    check: succeeds
    message: index out of range
