description: A new image updates a ReplicationController in place.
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
  - apply
  - edit:
      kubernetes_replication_controller_v1.worker:
        - {op: replace, path: /spec/template/spec/container/image, value: "example.invalid/worker:2"}
  - apply: {name: change, expect: update}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: change
    check: in-place
