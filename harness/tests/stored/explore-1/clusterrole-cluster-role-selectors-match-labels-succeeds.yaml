# Failed `succeeds` on hashicorp/kubernetes@3.1.0 under tofu@1.11.5.
# Cause: succeeds of kubernetes_cluster_role_v1: Failed to update; Required value; at least one clusterRoleSelector required if aggregationRule is non-nil; is invalid
description: The aggregation_rule.cluster_role_selectors.match_labels of a kubernetes_cluster_role_v1 can be removed in a second apply.
tags:
- found
requires:
  provider: hashicorp/kubernetes
hcl: |
  resource "kubernetes_cluster_role_v1" "example" {
    metadata {
      name = "example-${var.namespace}"
    }
    aggregation_rule {
      cluster_role_selectors {
        match_labels = {
          alpha = "alpha"
        }
      }
    }
  }
steps:
- apply:
    name: create
    skip_checks:
    - converges
- edit:
    kubernetes_cluster_role_v1.example:
    - op: remove
      path: /aggregation_rule
- apply:
    name: change
    expect:
    - update
    - no-op
    - replace
