# verdict: pass
description: The server keeps an allocated node port when allocation is switched off.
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
      type = "LoadBalancer"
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
            port = 80
          }
          type = "LoadBalancer"
          allocate_load_balancer_node_ports = false
        }
      }
- apply
