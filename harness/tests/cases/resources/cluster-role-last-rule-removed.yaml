# verdict: fail 3 clears
# says: rules
description: A ClusterRole whose last rule is removed grants nothing.
checks: [clears]
hcl: |
  resource "kubernetes_cluster_role_v1" "x" {
    metadata {
      name = "${var.namespace}"
    }
    rule {
      verbs = ["wc5a40"]
      api_groups = ["web9c1"]
      resources = ["wc4f03"]
    }
  }
steps:
- apply
- configure:
    hcl: |
      resource "kubernetes_cluster_role_v1" "x" {
        metadata {
          name = "${var.namespace}"
        }
      }
- apply
