description: With wait_for_load_balancer, an output has an Ingress's host name after the apply that creates it.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1369
  - https://github.com/hashicorp/terraform-provider-kubernetes/pull/830
tags: [report, wait]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_ingress_v1" "shop" {
    metadata {
      name      = "shop"
      namespace = var.namespace
    }
    wait_for_load_balancer = true
    spec {
      default_backend {
        service {
          name = "shop"
          port {
            number = 80
          }
        }
      }
    }
  }
  output "host" {
    value = kubernetes_ingress_v1.shop.status[0].load_balancer[0].ingress[0].hostname
  }
steps:
  - simulate: {addresses: 4s}
  - apply: {name: create}
