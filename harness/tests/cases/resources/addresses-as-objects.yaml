# verdict: pass
description: An address names its object, and an import remembers its id.
hcl: |
  resource "kubernetes_config_map_v1" "a" {
    metadata {
      name      = "a"
      namespace = var.namespace
    }
    data = { x = "1" }
  }
steps:
  - fault: {on: create, status: 403, object: kubernetes_config_map_v1.a}
  - apply: {error: injected}
  - apply
  - patch: {object: kubernetes_config_map_v1.a, merge: {data: {x: "2"}}}
  - forget: kubernetes_config_map_v1.a
  - import: kubernetes_config_map_v1.a
  - edit: {kubernetes_config_map_v1.a: [{op: add, path: /metadata/0/labels, value: {tier: web}}]}
  - apply: {expect: update}
  - assert: {object: kubernetes_config_map_v1.a, has: {data: {x: "1"}, metadata: {labels: {tier: web}}}}
  - delete: kubernetes_config_map_v1.a
  - assert: {object: kubernetes_config_map_v1.a, absent: true}
  - apply: {expect: create}
