description: With no target_port, the target port follows a changed port.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_service_v1" "shop" {
    metadata {
      name      = "shop"
      namespace = var.namespace
    }
    wait_for_load_balancer = false
    spec {
      port {
        port = 80
      }
    }
  }
steps:
  - apply
  - configure:
      hcl: |
        resource "kubernetes_service_v1" "shop" {
          metadata {
            name      = "shop"
            namespace = var.namespace
          }
          wait_for_load_balancer = false
          spec {
            port {
              port = 81
            }
          }
        }
  - apply: {name: change, expect: update}
  - assert: {name: sent, object: {apiVersion: v1, kind: Service, name: shop}, has: {spec: {ports: [{targetPort: 81}]}}}
