description: A removed block and an import take a Deployment to the _v1 name without restarting its pods.
tags: [basic, upgrade, import]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0", engine_version: ">=1.10.0"}
# An import leaves wait_for_rollout off, so the default would add a change of its own to the plan.
hcl: |
  resource "kubernetes_deployment" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    wait_for_rollout = false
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
            image = "example.invalid/worker:1"
          }
        }
      }
    }
  }
steps:
  - apply
  - configure:
      hcl: |
        resource "kubernetes_deployment_v1" "worker" {
          metadata {
            name      = "worker"
            namespace = var.namespace
          }
          wait_for_rollout = false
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
                  image = "example.invalid/worker:1"
                }
              }
            }
          }
        }
        removed {
          from = kubernetes_deployment.worker
          lifecycle {
            destroy = false
          }
        }
  - import: {resource: kubernetes_deployment_v1.worker, id: "${var.namespace}/worker", via: block}
  - apply: {name: move}
  - assert: {object: {apiVersion: apps/v1, kind: Deployment, name: worker}, has: {metadata: {generation: 1}}}
