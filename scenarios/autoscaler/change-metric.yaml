description: A new target for a metric updates an autoscaler in place.
tags: [basic]
requires: {provider: hashicorp/kubernetes, version: ">=2.11.0"}
hcl: |
  resource "kubernetes_horizontal_pod_autoscaler_v2" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    spec {
      max_replicas = 5
      scale_target_ref {
        api_version = "apps/v1"
        kind        = "Deployment"
        name        = "worker"
      }
      metric {
        type = "Resource"
        resource {
          name = "cpu"
          target {
            type                = "Utilization"
            average_utilization = 60
          }
        }
      }
    }
  }
steps:
  - apply
  - configure:
      hcl: |
        resource "kubernetes_horizontal_pod_autoscaler_v2" "worker" {
          metadata {
            name      = "worker"
            namespace = var.namespace
          }
          spec {
            max_replicas = 5
            scale_target_ref {
              api_version = "apps/v1"
              kind        = "Deployment"
              name        = "worker"
            }
            metric {
              type = "Resource"
              resource {
                name = "cpu"
                target {
                  type                = "Utilization"
                  average_utilization = 75
                }
              }
            }
          }
        }
  - apply: {name: change, expect: update}
