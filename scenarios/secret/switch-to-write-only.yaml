description: A Secret that moves to write-only data has no values left in state.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2846]
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.36.0", engine_version: ">=1.11.0"}
hcl: |
  resource "kubernetes_secret_v1" "login" {
    metadata {
      name      = "login"
      namespace = var.namespace
    }
    data = { phrase = "walnut-lantern" }
  }
steps:
  - apply
  - edit:
      kubernetes_secret_v1.login:
        - {op: remove, path: /data}
        - {op: add, path: /data_wo, value: {phrase: pewter-orchard}}
        - {op: add, path: /data_wo_revision, value: 1}
  - apply: {name: change, expect: update}
  - assert: {name: forgotten, state: kubernetes_secret_v1.login, lacks: [/data/phrase]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.36.0"
    step: forgotten
    check: expectation
    message: data.phrase
