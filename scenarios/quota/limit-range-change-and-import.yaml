description: A LimitRange can be changed in place and imported.
tags: [basic, import]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_limit_range_v1" "bounds" {
    metadata {
      name      = "bounds"
      namespace = var.namespace
    }
    spec {
      limit {
        type = "Pod"
        max  = { cpu = "2" }
      }
    }
  }
steps:
  - apply
  - edit:
      kubernetes_limit_range_v1.bounds: [{op: replace, path: /spec/limit/max/cpu, value: "3"}]
  - apply: {name: change, expect: update}
  - forget: kubernetes_limit_range_v1.bounds
  - import: kubernetes_limit_range_v1.bounds
  - plan: {name: replan, expect: no-op}
