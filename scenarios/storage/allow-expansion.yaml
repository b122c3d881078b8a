description: A StorageClass can start to allow expansion.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1322
  - https://github.com/hashicorp/terraform-provider-kubernetes/pull/1519
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_storage_class_v1" "slow" {
    metadata {
      name = "slow-${var.namespace}"
    }
    storage_provisioner    = "example.invalid/slow"
    allow_volume_expansion = false
  }
steps:
  - apply
  - edit:
      kubernetes_storage_class_v1.slow: [{op: replace, path: /allow_volume_expansion, value: true}]
  - apply: {name: change, expect: update}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.7.0..2.17.0"
    step: change
    check: live
    message: allowVolumeExpansion
