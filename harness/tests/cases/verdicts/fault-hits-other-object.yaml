# verdict: pass
description: A fault names one object of two.
hcl: |
  resource "kubernetes_config_map_v1" "a" {
    metadata {
      name      = "a"
      namespace = var.namespace
    }
    data = { x = "1" }
  }
  resource "kubernetes_config_map_v1" "b" {
    metadata {
      name      = "b"
      namespace = var.namespace
    }
    depends_on = [kubernetes_config_map_v1.a]
  }
steps:
  - fault: {on: create, status: 403, object: {apiVersion: v1, kind: ConfigMap, name: b}}
  - apply: {error: injected by tfconform}
  - assert: {object: {apiVersion: v1, kind: ConfigMap, name: a}}
