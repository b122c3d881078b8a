description: With no target_port, the target port follows a changed port.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_service_v1" "shop" {
    metadata {
      name      = "shop"
      namespace = var.namespace
    }
    spec {
      port {
        port = 80
      }
    }
  }
steps:
  - apply
  - edit:
      kubernetes_service_v1.shop: [{op: replace, path: /spec/port/port, value: 81}]
  - apply: {name: change, expect: update}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: change
    check: live
    message: targetPort
    workaround: Set target_port too when you change the port.
    workaround_scenario: service/target-port-workaround
