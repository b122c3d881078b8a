description: A StorageClass that is replaced gets its new reclaim policy and topologies.
tags: [workaround]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0", engine_version: ">=1.4"}
hcl: |
  resource "terraform_data" "settings" {
    input = "first"
  }
  resource "kubernetes_storage_class_v1" "slow" {
    metadata {
      name = "slow-${var.namespace}"
    }
    storage_provisioner = "example.invalid/slow"
    reclaim_policy      = "Delete"
    allowed_topologies {
      match_label_expressions {
        key    = "zone"
        values = ["one"]
      }
    }
    lifecycle {
      replace_triggered_by = [terraform_data.settings]
    }
  }
steps:
  - apply
  - edit:
      kubernetes_storage_class_v1.slow:
        - {op: replace, path: /reclaim_policy, value: Retain}
        - {op: replace, path: /allowed_topologies/match_label_expressions/0/key, value: rack}
      terraform_data.settings: [{op: replace, path: /input, value: second}]
  - apply: {expect: {kubernetes_storage_class_v1.slow: replace}}
  - assert:
      object: kubernetes_storage_class_v1.slow
      has: {reclaimPolicy: Retain, allowedTopologies: [{matchLabelExpressions: [{key: rack}]}]}
