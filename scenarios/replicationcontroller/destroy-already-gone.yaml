description: A ReplicationController that has gone since the last refresh can be destroyed.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_replication_controller_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
      labels    = { role = "worker" }
    }
    spec {
      selector = { role = "worker" }
      template {
        metadata {
          labels = { role = "worker" }
        }
        spec {
          container {
            name  = "main"
            image = "registry.k8s.io/pause:3.10"
          }
        }
      }
    }
  }
steps:
  - apply
  - delete: kubernetes_replication_controller_v1.worker
  - apply: {name: remove, destroy: true, refresh: false}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: remove
    check: succeeds
    message: not found
