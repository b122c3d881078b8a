# verdict: pass
description: The server chooses the name.
hcl: |
  resource "kubernetes_config_map_v1" "a" {
    metadata {
      generate_name = "a-"
      namespace     = var.namespace
    }
    data = { x = "1" }
  }
steps:
  - apply
  - edit: {kubernetes_config_map_v1.a: [{op: replace, path: /data/x, value: "2"}]}
  - apply: {expect: update}
