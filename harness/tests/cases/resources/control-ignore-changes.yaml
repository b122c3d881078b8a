# verdict: pass
description: The old value is meant to stay.
checks: [clears, repairs]
hcl: |
  resource "kubernetes_config_map_v1" "a" {
    metadata {
      name      = "a"
      namespace = var.namespace
    }
    data = { x = "1", y = "1" }
    lifecycle { ignore_changes = [data["x"]] }
  }
steps:
  - apply
  - edit: {kubernetes_config_map_v1.a: [{op: replace, path: /data, value: {x: "2", y: "2"}}]}
  - apply: {expect: update}
