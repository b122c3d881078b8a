description: kubernetes_secret_v1_data changes its own key, and others' keys stay.
tags: [basic]
requires: {provider: hashicorp/kubernetes, version: ">=2.34.0"}
hcl: |
  resource "kubernetes_secret_v1_data" "login" {
    metadata {
      name      = "login"
      namespace = var.namespace
    }
    data = { phrase = "walnut-lantern" }
  }
steps:
  - create: {object: {apiVersion: v1, kind: Secret, metadata: {name: login}, data: {owner: c2FsZXM=}}}
  - apply
  - edit:
      kubernetes_secret_v1_data.login: [{op: replace, path: /data/phrase, value: pewter-orchard}]
  - apply: {name: change, expect: update}
  - assert:
      object: {apiVersion: v1, kind: Secret, name: login}
      has: {data: {owner: c2FsZXM=, phrase: cGV3dGVyLW9yY2hhcmQ=}}
