description: An autoscaler with rules for scaling up, and none for scaling down, leaves an empty plan.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1850
  - https://github.com/hashicorp/terraform-provider-kubernetes/pull/1853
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
      behavior {
        scale_up {
          select_policy = "Max"
          policy {
            type           = "Pods"
            value          = 2
            period_seconds = 60
          }
        }
      }
    }
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.11.0..2.14.0"
    step: create
    check: converges
    message: scale_down
