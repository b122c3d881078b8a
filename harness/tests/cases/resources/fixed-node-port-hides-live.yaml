# verdict: fail 3 live
description: A Deployment whose paused goes from true to false is no longer paused.
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_deployment_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    wait_for_rollout = false
    depends_on = [kubernetes_service_v1.np]
    spec {
      paused = true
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
  resource "kubernetes_service_v1" "np" {
    metadata {
      name      = "np"
      namespace = var.namespace
    }
    spec {
      type = "NodePort"
      port {
        port      = 80
        node_port = 30471
      }
    }
  }
steps:
  - apply: {skip_checks: [converges]}  # deployment/pause covers that
  - edit:
      kubernetes_deployment_v1.worker: [{op: replace, path: /spec/paused, value: false}]
  - apply: {name: change}
