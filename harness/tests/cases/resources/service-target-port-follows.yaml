# verdict: fail 3 live
# says: targetPort is 80
description: With no target_port, the target port follows a changed port.
hcl: |
  resource "kubernetes_service_v1" "x" {
    metadata {
      name = "x"
      namespace = "${var.namespace}"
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
      resource "kubernetes_service_v1" "x" {
        metadata {
          name = "x"
          namespace = "${var.namespace}"
        }
        wait_for_load_balancer = false
        spec {
          port {
            port = 81
          }
        }
      }
- apply
