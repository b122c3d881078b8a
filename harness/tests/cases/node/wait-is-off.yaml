# verdict: pass
description: A wait that is turned off is not held against the provider.
hcl: |
  resource "kubernetes_deployment_v1" "till" {
    metadata {
      name      = "till"
      namespace = var.namespace
    }
    wait_for_rollout = false
    spec {
      selector {
        match_labels = { job = "till" }
      }
      template {
        metadata {
          labels = { job = "till" }
        }
        spec {
          container {
            name  = "main"
            image = "example.invalid/till:1"
          }
        }
      }
    }
  }
steps: [{simulate: {pods: never}}, apply]
