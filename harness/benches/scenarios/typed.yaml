description: A typed Deployment is created, changed and destroyed.
hcl: |
  resource "kubernetes_deployment_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    wait_for_rollout = false
    spec {
      selector {
        match_labels = { role = "worker" }
      }
      template {
        metadata {
          labels = { role = "worker" }
        }
        spec {
          container {
            name  = "main"
            image = "example.invalid/worker:1"
          }
        }
      }
    }
  }
steps:
  - apply
  - edit:
      kubernetes_deployment_v1.worker: [{op: replace, path: /spec/template/spec/container/0/image, value: "example.invalid/worker:2"}]
  - apply
