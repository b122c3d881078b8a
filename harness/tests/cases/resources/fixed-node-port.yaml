# verdict: pass
description: A Service has a fixed port, which no second Service can have.
hcl: |
  resource "kubernetes_service_v1" "a" {
    metadata {
      name      = "a"
      namespace = var.namespace
    }
    spec {
      type = "NodePort"
      port {
        port      = 80
        node_port = 30071
      }
    }
  }
steps:
  - apply
  - edit: {kubernetes_service_v1.a: [{op: add, path: /spec/0/port/0/name, value: web}]}
  - apply: {expect: update}
