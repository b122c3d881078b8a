description: A change of the allowed topologies reaches a StorageClass.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_storage_class_v1" "example" {
    metadata {
      name = "example-${var.namespace}"
    }
    storage_provisioner = "alpha"
    allowed_topologies {
      match_label_expressions {
        key = "alpha"
        values = ["one"]
      }
    }
  }
steps:
  - apply: {name: create, skip_checks: [converges]}
  - edit:
      kubernetes_storage_class_v1.example:
        - {op: replace, path: /allowed_topologies/match_label_expressions/0/key, value: beta}
  - apply: {name: change, expect: [update, replace]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: change
    check: live
    message: allowedTopologies
    workaround: Replace the StorageClass, for example with replace_triggered_by. Only new volumes get the change.
    workaround_scenario: storage/replace-class-workaround
