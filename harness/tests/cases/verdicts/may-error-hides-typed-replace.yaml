# verdict: fail 4 in-place
description: The new name is taken, and the old object has gone by then.
hcl: |
  resource "kubernetes_config_map_v1" "a" {
    metadata {
      name      = "a"
      namespace = var.namespace
    }
  }
steps:
  - apply
  - create: {object: {apiVersion: v1, kind: ConfigMap, metadata: {name: b}}}
  - edit: {kubernetes_config_map_v1.a: [{op: replace, path: /metadata/0/name, value: b}]}
  - apply: {may_error: already exists}
