description: A probe can be removed from a container.
tags: [basic]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_deployment_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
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
            image = "registry.k8s.io/pause:3.10"
            liveness_probe {
              tcp_socket {
                port = 8080
              }
            }
          }
        }
      }
    }
  }
steps:
  - apply
  - edit:
      kubernetes_deployment_v1.worker: [{op: remove, path: /spec/template/spec/container/liveness_probe}]
  - apply: {name: change, expect: update}
