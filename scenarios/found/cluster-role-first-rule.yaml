description: A ClusterRole that has no rule can get one.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_cluster_role_v1" "example" {
    metadata {
      name = "example-${var.namespace}"
    }
  }
steps:
  - apply: {name: create, skip_checks: [converges]}
  - edit:
      kubernetes_cluster_role_v1.example:
        - {op: add, path: /rule, value: [{api_groups: [alpha.invalid], resources: [alphas], verbs: [get]}]}
  - apply: {name: change, expect: [update, replace]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: change
    check: succeeds
    message: the server rejected our request
