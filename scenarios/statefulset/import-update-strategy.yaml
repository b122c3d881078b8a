description: An import reads a StatefulSet's update strategy.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_stateful_set_v1" "db" {
    metadata {
      name      = "db"
      namespace = var.namespace
    }
    spec {
      replicas     = 0
      service_name = "db"
      update_strategy {
        rolling_update { partition = 2 }
      }
      selector {
        match_labels = { role = "web" }
      }
      template {
        metadata {
          labels = { role = "web" }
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
  - forget: kubernetes_stateful_set_v1.db
  - import: {name: import, resource: kubernetes_stateful_set_v1.db}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: import
    check: reads
    message: update_strategy
