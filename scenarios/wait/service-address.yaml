description: An output has a load balancer's address after the apply that creates it.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/12]
tags: [report, wait]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_service_v1" "shop" {
    metadata {
      name      = "shop"
      namespace = var.namespace
    }
    spec {
      type = "LoadBalancer"
      port {
        port = 80
      }
    }
  }
  output "host" {
    value = kubernetes_service_v1.shop.status[0].load_balancer[0].ingress[0].hostname
  }
steps:
  - simulate: {addresses: 4s}
  - apply: {name: create}
