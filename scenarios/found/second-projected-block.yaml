description: A second projected block of a volume is refused or sent, and never dropped.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_deployment_v1" "example" {
    metadata {
      name = "example"
      namespace = var.namespace
    }
    spec {
      selector {
        match_labels = {
          app = "web"
        }
      }
      template {
        metadata {
          labels = {
            app = "web"
          }
        }
        spec {
          container {
            name = "app"
            image = "registry.k8s.io/pause:3.10"
          }
          volume {
            name = "alpha"
            projected {
              sources {
                config_map {
                  name = "alpha"
                }
              }
            }
            projected {
              sources {
                secret {
                  name = "beta"
                }
              }
            }
          }
        }
      }
    }
  }
steps:
  - apply: {name: create, may_error: Too many projected blocks}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: create
    check: converges
    message: projected[1]
