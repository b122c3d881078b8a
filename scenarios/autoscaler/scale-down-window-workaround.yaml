description: A window for scaling down that is written out survives a change to the rules for scaling up.
tags: [workaround]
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
        scale_down {
          stabilization_window_seconds = 300
          select_policy                = "Max"
          policy {
            type           = "Percent"
            value          = 100
            period_seconds = 15
          }
        }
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
  - apply: {expect: update}
  - assert:
      object: kubernetes_horizontal_pod_autoscaler_v2.worker
      has: {spec: {behavior: {scaleDown: {stabilizationWindowSeconds: 300}}}}
