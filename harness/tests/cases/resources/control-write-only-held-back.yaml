# verdict: pass
# says: a write-only value is sent only when its revision changes
description: A new write-only value with the old revision is not sent, as its documentation says.
hcl: |
  resource "kubernetes_secret_v1" "login" {
    metadata {
      name      = "login"
      namespace = var.namespace
    }
    data_wo          = { phrase = "first-phrase" }
    data_wo_revision = 1
  }
steps:
  - apply
  - edit:
      kubernetes_secret_v1.login: [{op: replace, path: /data_wo/phrase, value: second-phrase}]
  - apply
