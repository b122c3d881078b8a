description: Another kind of source replaces a volume.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_persistent_volume_v1" "data" {
    metadata { name = "data-${var.namespace}" }
    spec {
      access_modes = ["ReadWriteOnce"]
      capacity     = { storage = "1Ki" }
      persistent_volume_source {
        host_path { path = "/data" }
      }
    }
  }
steps:
  - apply
  - edit:
      kubernetes_persistent_volume_v1.data:
        - {op: remove, path: /spec/persistent_volume_source/host_path}
        - op: add
          path: /spec/persistent_volume_source/azure_disk
          value: {caching_mode: ReadOnly, data_disk_uri: "https://disk.invalid/data.vhd", disk_name: data}
  - apply: {name: change, expect: [update, replace]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: change
    check: succeeds
    message: No changes for
