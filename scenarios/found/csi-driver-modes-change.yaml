description: New lifecycle modes replace a CSIDriver, since they cannot be updated.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_csi_driver_v1" "example" {
    metadata {
      name = "example-${var.namespace}"
    }
    spec {
      attach_required = true
      volume_lifecycle_modes = ["Persistent"]
    }
  }
steps:
  - apply: {name: create, skip_checks: [converges]}
  - edit:
      kubernetes_csi_driver_v1.example:
        - {op: replace, path: /spec/volume_lifecycle_modes/0, value: Ephemeral}
  - apply: {name: change, expect: [update, replace]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: change
    check: succeeds
    message: field is immutable
