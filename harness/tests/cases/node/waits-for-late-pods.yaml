# verdict: pass
description: A provider that waits passes when the pods start late.
hcl: |
  resource "kubernetes_daemon_set_v1" "till" {
    metadata {
      name      = "till"
      namespace = var.namespace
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
          }
        }
      }
    }
  }
steps: [{simulate: {pods: 2s}}, apply]
