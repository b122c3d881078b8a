description: A ClusterRole whose last rule is removed grants nothing.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
checks: [clears]
hcl: |
  resource "kubernetes_cluster_role_v1" "readers" {
    metadata {
      name = "readers-${var.namespace}"
    }
    rule {
      api_groups = [""]
      resources  = ["pods"]
      verbs      = ["get"]
    }
  }
steps:
  - apply
  - edit:
      kubernetes_cluster_role_v1.readers: [{op: remove, path: /rule}]
  - apply: {name: change}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: change
    check: clears
    message: rules
    workaround: Replace the ClusterRole when you remove its last rule, for example with replace_triggered_by.
    workaround_scenario: rbac/remove-last-rule-workaround
