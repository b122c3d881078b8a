description: Write-only data with no revision is either written or refused, never dropped.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2833]
tags: [report, secret]
requires: {provider: hashicorp/kubernetes, version: ">=2.36.0", engine_version: ">=1.11.0"}
hcl: |
  resource "kubernetes_secret_v1" "word" {
    metadata {
      name      = "word"
      namespace = var.namespace
    }
    data_wo = { word = "first" }
  }
steps:
  - apply: {name: create, may_error: data_wo_revision}
  - assert:
      name: written
      object: {apiVersion: v1, kind: Secret, name: word}
      has: {data: {word: Zmlyc3Q=}}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.36.0"
    step: written
    check: expectation
    message: data.word
    workaround: Set data_wo_revision to 1 beside data_wo.
    workaround_scenario: secret/write-only-workaround
