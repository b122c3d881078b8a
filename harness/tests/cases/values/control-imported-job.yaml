# verdict: pass
description: The state of an imported Job may leave out the selector that the server has made up.
hcl: |
  resource "kubernetes_job_v1" "a" {
    metadata {
      name      = "a"
      namespace = var.namespace
    }
    spec {
      template {
        metadata {}
        spec {
          restart_policy = "Never"
          container {
            name  = "main"
            image = "example.invalid/a:1"
          }
        }
      }
    }
  }
steps:
  - apply
  - forget: kubernetes_job_v1.a
  - import: kubernetes_job_v1.a
