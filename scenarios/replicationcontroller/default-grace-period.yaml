description: The pods of a ReplicationController that names no grace period get the default of 30 seconds to stop.
tags: [sends]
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
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: create
    check: sends
    message: replicationcontrollers.spec.template.spec.terminationGracePeriodSeconds
    everywhere: true
    workaround: Write termination_grace_period_seconds = 30 in the pod template.
    workaround_scenario: replicationcontroller/grace-period-workaround
