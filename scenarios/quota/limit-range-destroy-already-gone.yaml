description: A LimitRange that has gone since the last refresh can be destroyed.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_limit_range_v1" "small" {
    metadata {
      name      = "small"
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
  - delete: kubernetes_limit_range_v1.small
  - apply: {name: remove, destroy: true, refresh: false}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: remove
    check: succeeds
    message: not found
