# verdict: fail 1 succeeds
# says: Waiting for rollout to finish
description: As on kind, a pod does not start without a Secret that it needs.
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
          container {
            name  = "main"
            image = "example.invalid/till:1"
            env_from {
              secret_ref { name = "absent" }
            }
          }
        }
      }
    }
  }
steps: [apply]
