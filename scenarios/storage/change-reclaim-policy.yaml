description: A new reclaim policy reaches a StorageClass, which may be replaced for it.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1965]
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_storage_class_v1" "slow" {
    metadata {
      name = "slow-${var.namespace}"
    }
    storage_provisioner = "example.invalid/slow"
    reclaim_policy      = "Delete"
  }
steps:
  - apply
  - edit:
      kubernetes_storage_class_v1.slow: [{op: replace, path: /reclaim_policy, value: Retain}]
  - apply: {name: change, expect: [update, replace]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: change
    check: live
    message: reclaimPolicy
    workaround: Replace the StorageClass, for example with replace_triggered_by. Only new volumes get the change.
    workaround_scenario: storage/replace-class-workaround
