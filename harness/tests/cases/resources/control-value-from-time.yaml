# verdict: pass
description: A value differs in every apply.
hcl: |
  resource "kubernetes_config_map_v1" "a" {
    metadata {
      name      = "a"
      namespace = var.namespace
    }
    data = { x = "1", id = terraform_data.once.output }
  }
  resource "terraform_data" "once" {
    input = uuid()
    lifecycle { ignore_changes = [input] }
  }
steps:
  - apply
  - edit: {kubernetes_config_map_v1.a: [{op: replace, path: /data/x, value: "2"}]}
  - apply: {expect: [update, no-op]}
