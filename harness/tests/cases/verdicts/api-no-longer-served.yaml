# verdict: unsupported
# says: does not serve poddisruptionbudgets in policy/v1beta1
description: The resource type is made for an API version that the server has dropped.
hcl: |
  resource "kubernetes_pod_disruption_budget" "a" {
    metadata {
      name      = "a"
      namespace = var.namespace
    }
    spec {
      min_available = "1"
      selector { match_labels = { app = "a" } }
    }
  }
steps:
  - apply
