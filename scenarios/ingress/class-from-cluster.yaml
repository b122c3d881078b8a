description: An Ingress that names no class keeps the one that the cluster gives it.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1946
  - https://github.com/hashicorp/terraform-provider-kubernetes/pull/1947
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
# The patch does what a default IngressClass would do. A real one would affect the other runs on the cluster.
hcl: |
  resource "kubernetes_ingress_v1" "door" {
    metadata {
      name      = "door"
      namespace = var.namespace
    }
    spec {
      default_backend {
        service {
          name = "shop"
          port {
            number = 8443
          }
        }
      }
    }
  }
steps:
  - apply
  - patch:
      object: kubernetes_ingress_v1.door
      merge: {spec: {ingressClassName: public}}
  - plan: {name: replan, expect: no-op}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.7.0..2.16.1"
    step: replan
    check: expectation
    message: ingress_class_name
