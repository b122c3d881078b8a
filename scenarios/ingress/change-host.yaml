description: A new host updates an Ingress in place.
tags: [basic]
requires: {provider: hashicorp/kubernetes, version: ">=2.8.0"}
hcl: |
  resource "kubernetes_ingress_v1" "door" {
    metadata {
      name      = "door"
      namespace = var.namespace
    }
    spec {
      rule {
        host = "shop.example.invalid"
        http {
          path {
            path = "/"
            backend {
              service {
                name = "shop"
                port {
                  name = "web"
                }
              }
            }
          }
        }
      }
    }
  }
steps:
  - apply
  - edit:
      kubernetes_ingress_v1.door: [{op: replace, path: /spec/rule/host, value: store.example.invalid}]
  - apply: {name: change, expect: update}
