description: A CSIDriver can be imported with an empty plan.
tags: [basic, import]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_csi_driver_v1" "slow" {
    metadata {
      name = "slow-${var.namespace}"
    }
    spec {
      attach_required        = true
      volume_lifecycle_modes = ["Persistent"]
    }
  }
steps:
  - apply
  - forget: kubernetes_csi_driver_v1.slow
  - import: kubernetes_csi_driver_v1.slow
  - plan: {name: replan, expect: no-op}
