description: New attributes reach a CSI volume, which may be replaced for them.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_persistent_volume_v1" "data" {
    metadata { name = "data-${var.namespace}" }
    spec {
      access_modes = ["ReadWriteOnce"]
      capacity     = { storage = "1Ki" }
      persistent_volume_source {
        csi {
          driver            = "example.invalid"
          volume_handle     = "data"
          volume_attributes = { share = "one" }
        }
      }
    }
  }
steps:
  - apply
  - edit:
      kubernetes_persistent_volume_v1.data:
        - {op: replace, path: /spec/persistent_volume_source/csi/volume_attributes/share, value: two}
  - apply: {name: change, expect: [update, replace]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: change
    check: live
    message: volumeAttributes
