# verdict: pass
description: The configuration makes its namespace, and one object holds the uid of another.
hcl: |
  resource "kubernetes_namespace_v1" "n" {
    metadata { name = "${var.namespace}-own" }
  }
  resource "kubernetes_config_map_v1" "a" {
    metadata {
      name      = "a"
      namespace = kubernetes_namespace_v1.n.id
    }
    data = { x = "1", uid = kubernetes_namespace_v1.n.metadata[0].uid }
  }
steps:
  - apply
  - edit: {kubernetes_config_map_v1.a: [{op: replace, path: /data/x, value: "2"}]}
  - apply: {expect: [update, no-op]}
