description: A CSIDriver that names no lifecycle modes settles.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_csi_driver_v1" "example" {
    metadata {
      name = "example-${var.namespace}"
    }
    spec {
      attach_required = true
    }
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: create
    check: converges
    message: volume_lifecycle_modes
