# Failed `converges` on hashicorp/kubernetes@3.1.0 under tofu@1.11.5.
# Cause: converges of kubernetes_cluster_role_v1.aggregation_rule.cluster_role_selectors.match_expressions
description: A kubernetes_cluster_role_v1 with this aggregation_rule.cluster_role_selectors.match_expressions can be created and destroyed.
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
          alpha = "one"
        }
        match_expressions {}
      }
    }
  }
steps:
- apply:
    name: create
