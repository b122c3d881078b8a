description: A target port that is named with the new port reaches the Service.
tags: [workaround]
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
      kubernetes_service_v1.shop:
        - {op: replace, path: /spec/port/port, value: 81}
        - {op: add, path: /spec/port/target_port, value: "81"}
  - apply: {expect: update}
  - assert: {object: kubernetes_service_v1.shop, has: {spec: {ports: [{port: 81, targetPort: 81}]}}}
