description: New monitors reach a CephFS volume, which may be replaced for them.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_persistent_volume_v1" "data" {
    metadata { name = "data-${var.namespace}" }
    spec {
      access_modes = ["ReadWriteOnce"]
      capacity     = { storage = "1Ki" }
      persistent_volume_source {
        ceph_fs { monitors = ["one.invalid"] }
      }
    }
  }
steps:
  - apply
  - edit:
      kubernetes_persistent_volume_v1.data:
        - {op: replace, path: /spec/persistent_volume_source/ceph_fs/monitors, value: [two.invalid]}
  - apply: {name: change, expect: [update, replace]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.34.0"
    step: change
    check: live
    message: cephfs.monitors
  - provider: hashicorp/kubernetes
    version: "2.7.0..2.33.0"
    step: change
    check: succeeds
    message: is immutable after creation
