description: A Pods metric is sent with its average value, whatever the type of its target.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2656
  - https://github.com/hashicorp/terraform-provider-kubernetes/pull/2658
tags: [report]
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
        type = "Pods"
        pods {
          metric {
            name = "queue"
          }
          target {
            type          = "Value"
            value         = 4
            average_value = 4
          }
        }
      }
    }
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.11.0"
    step: create
    check: succeeds
    message: must specify a positive target averageValue
