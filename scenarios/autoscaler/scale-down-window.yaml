description: A change to the rules for scaling up leaves the window for scaling down unset.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.15.0"}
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
  - apply
  - edit:
      kubernetes_horizontal_pod_autoscaler_v2.worker:
        - {op: replace, path: /spec/behavior/scale_up/policy/value, value: 3}
  - apply: {name: change, expect: update}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.15.0"
    step: change
    check: live
    message: stabilizationWindowSeconds
    workaround: Write the scale_down block out too, with stabilization_window_seconds = 300.
    workaround_scenario: autoscaler/scale-down-window-workaround
