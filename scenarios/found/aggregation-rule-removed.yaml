description: A ClusterRole can lose its aggregation rule.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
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
  - apply: {name: create, skip_checks: [converges]}
  - edit:
      kubernetes_cluster_role_v1.example:
        - {op: remove, path: /aggregation_rule}
  - apply: {name: change, expect: [update, replace]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: change
    check: succeeds
    message: at least one clusterRoleSelector
