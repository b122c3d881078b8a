description: New parameters replace a StorageClass, because they cannot change.
tags: [basic]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_storage_class_v1" "slow" {
    metadata {
      name = "slow-${var.namespace}"
    }
    storage_provisioner = "example.invalid/slow"
    parameters          = { tier = "cold" }
  }
steps:
  - apply
  - edit:
      kubernetes_storage_class_v1.slow: [{op: replace, path: /parameters/tier, value: warm}]
  - apply: {name: change, expect: replace}
