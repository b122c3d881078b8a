description: A ReplicationController with no labels of its own settles.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_replication_controller_v1" "example" {
    metadata {
      name = "example"
      namespace = var.namespace
    }
    spec {
      replicas = 0
      selector = {
        app = "web"
      }
      template {
        metadata {
          labels = {
            app = "web"
          }
        }
        spec {
          container {
            name = "app"
            image = "example.invalid/app:1"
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
    message: labels.app
