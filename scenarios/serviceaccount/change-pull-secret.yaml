description: A new image pull secret updates a ServiceAccount in place.
tags: [basic]
requires: {provider: hashicorp/kubernetes, version: ">=2.13.0", kubernetes: ">=1.24"}
hcl: |
  resource "kubernetes_service_account_v1" "clerk" {
    metadata {
      name      = "clerk"
      namespace = var.namespace
    }
    image_pull_secret {
      name = "first"
    }
  }
steps:
  - apply
  - edit:
      kubernetes_service_account_v1.clerk: [{op: replace, path: /image_pull_secret/name, value: second}]
  - apply: {name: change, expect: update}
