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
  - apply: {name: create}
  - edit:
      kubernetes_horizontal_pod_autoscaler_v2.worker:
        - {op: replace, path: /spec/metric/resource/target/average_utilization, value: 75}
  - apply: {name: change, expect: update}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.11.0..2.14.0"
    step: create
    check: converges
    message: behavior
