description: A key that is removed from a typed Secret leaves the object.
tags: [basic]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_secret_v1" "login" {
    metadata {
      name      = "login"
      namespace = var.namespace
    }
    data = { phrase = "walnut-lantern", spare = "pewter-orchard" }
  }
steps:
  - apply
  - edit:
      kubernetes_secret_v1.login: [{op: remove, path: /data/spare}]
  - apply: {name: change, expect: update}
