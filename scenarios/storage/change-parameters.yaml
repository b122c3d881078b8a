description: A StorageClass's parameters cannot change, so new ones replace it.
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
  - configure:
      hcl: |
        resource "kubernetes_storage_class_v1" "slow" {
          metadata {
            name = "slow-${var.namespace}"
          }
          storage_provisioner = "example.invalid/slow"
          parameters          = { tier = "warm" }
        }
  - apply: {name: change, expect: replace}
