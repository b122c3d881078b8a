# verdict: error
# says: Unschedulable
description: A pod that fits no node is not the provider's fault.
hcl: |
  resource "kubernetes_deployment_v1" "till" {
    metadata {
      name      = "till"
      namespace = var.namespace
    }
    timeouts {
      create = "6s"
    }
    spec {
      selector {
        match_labels = { job = "till" }
      }
      template {
        metadata {
          labels = { job = "till" }
        }
        spec {
          node_selector = { rack = "none" }
          container {
            name  = "main"
            image = "example.invalid/till:1"
          }
        }
      }
    }
  }
steps: [apply]
