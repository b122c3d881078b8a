description: A StatefulSet can be scaled to zero.
tags: [basic]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_stateful_set_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    wait_for_rollout = false
    spec {
      service_name = "worker"
      replicas     = 2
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
      kubernetes_stateful_set_v1.worker: [{op: replace, path: /spec/replicas, value: 0}]
  - apply: {name: change, expect: update}
