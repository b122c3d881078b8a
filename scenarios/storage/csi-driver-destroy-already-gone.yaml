description: A CSIDriver that has gone since the last refresh can be destroyed.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.11.0"}
hcl: |
  resource "kubernetes_csi_driver_v1" "disks" {
    metadata {
      name = "disks-${var.namespace}"
    }
    spec {
      attach_required        = true
      volume_lifecycle_modes = ["Persistent"]
    }
  }
steps:
  - apply
  - delete: kubernetes_csi_driver_v1.disks
  - apply: {name: remove, destroy: true, refresh: false}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.11.0"
    step: remove
    check: succeeds
    message: not found
