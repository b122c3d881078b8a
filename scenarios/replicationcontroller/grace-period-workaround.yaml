description: The pods of a ReplicationController that names a grace period get it.
tags: [workaround]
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
          termination_grace_period_seconds = 30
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
  - assert:
      object: kubernetes_replication_controller_v1.worker
      has: {spec: {template: {spec: {terminationGracePeriodSeconds: 30}}}}
