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
  - configure:
      hcl: |
        resource "kubernetes_ingress_v1" "door" {
          metadata {
            name      = "door"
            namespace = var.namespace
          }
          spec {
            rule {
              host = "store.example.invalid"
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
  - apply: {name: change, expect: update}
