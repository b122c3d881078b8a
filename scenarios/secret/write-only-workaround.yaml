description: Write-only data with a revision is written.
tags: [workaround]
requires: {provider: hashicorp/kubernetes, version: ">=2.36.0", engine_version: ">=1.11.0"}
hcl: |
  resource "kubernetes_secret_v1" "word" {
    metadata {
      name      = "word"
      namespace = var.namespace
    }
    data_wo          = { word = "first" }
    data_wo_revision = 1
  }
steps:
  - apply: {name: create}
  - assert:
      name: written
      object: {apiVersion: v1, kind: Secret, name: word}
      has: {data: {word: Zmlyc3Q=}}
