description: A typed ConfigMap that has gone since the last refresh can be destroyed.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/1914]
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_config_map_v1" "notes" {
    metadata {
      name      = "notes"
      namespace = var.namespace
    }
    data = { colour = "green" }
  }
steps:
  - apply
  - delete: kubernetes_config_map_v1.notes
  - apply: {name: remove, destroy: true, refresh: false}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.7.0..2.16.0"
    step: remove
    check: succeeds
    message: not found
