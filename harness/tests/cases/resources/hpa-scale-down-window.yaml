# verdict: fail 3 live
# says: scaleDown.stabilizationWindowSeconds is 0
description: Editing scale_up leaves the scale-down stabilization window unset.
hcl: |
  resource "kubernetes_horizontal_pod_autoscaler_v2" "x" {
    metadata {
      name = "x"
      namespace = "${var.namespace}"
    }
    spec {
      max_replicas = 10
      scale_target_ref {
        kind = "Deployment"
        name = "d"
        api_version = "apps/v1"
      }
      behavior {
        scale_up {
          policy {
            period_seconds = 2
            type = "Percent"
            value = 2
          }
          select_policy = "Disabled"
        }
      }
    }
  }
steps:
- apply
- configure:
    hcl: |
      resource "kubernetes_horizontal_pod_autoscaler_v2" "x" {
        metadata {
          name = "x"
          namespace = "${var.namespace}"
        }
        spec {
          max_replicas = 10
          scale_target_ref {
            kind = "Deployment"
            name = "d"
            api_version = "apps/v1"
          }
          behavior {
            scale_up {
              policy {
                period_seconds = 2
                type = "Percent"
                value = 3
              }
              select_policy = "Disabled"
            }
          }
        }
      }
- apply
