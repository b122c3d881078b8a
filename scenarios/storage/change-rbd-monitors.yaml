description: New monitors replace an RBD volume, because its source cannot change.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_persistent_volume_v1" "data" {
    metadata { name = "data-${var.namespace}" }
    spec {
      access_modes = ["ReadWriteOnce"]
      capacity     = { storage = "1Ki" }
      persistent_volume_source {
        rbd {
          ceph_monitors = ["one.invalid"]
          rbd_image     = "data"
        }
      }
    }
  }
steps:
  - apply
  - edit:
      kubernetes_persistent_volume_v1.data:
        - {op: replace, path: /spec/persistent_volume_source/rbd/ceph_monitors, value: [two.invalid]}
  - apply: {name: change, expect: [update, replace]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: change
    check: succeeds
    message: is immutable after creation
