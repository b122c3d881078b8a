description: A ReplicationController with no labels, which the server gives those of its pods, leaves an empty plan.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_replication_controller_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    spec {
      replicas = 0
      selector = { role = "worker" }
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
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: create
    check: converges
    message: labels.role
