# verdict: fail 1 sends
# says: data_wo.word sets "<secret>"
description: Write-only data with no revision is either written or refused, never dropped.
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
