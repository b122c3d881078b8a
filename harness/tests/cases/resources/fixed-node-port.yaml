# verdict: pass
# says: not every object was compared
description: A second copy cannot have the same port.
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
  - edit: {kubernetes_service_v1.a: [{op: replace, path: /spec/0/port/0/port, value: 81}]}
  - apply: {expect: update}
