# verdict: pass
description: A Service keeps its cluster IP and node port when it becomes a LoadBalancer.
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
      type = "NodePort"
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
        }
      }
- apply
