description: A ClusterRole is created with both of its aggregation selectors.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1360]
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_cluster_role_v1" "readers" {
    metadata {
      name = "readers-${var.namespace}"
    }
    aggregation_rule {
      cluster_role_selectors {
        match_labels = { team = "sales" }
      }
      cluster_role_selectors {
        match_labels = { team = "accounts" }
      }
    }
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.7.0..2.10.0"
    step: create
    check: converges
    message: cluster_role_selectors
