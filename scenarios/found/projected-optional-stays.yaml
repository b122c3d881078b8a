description: A projected ConfigMap stops being optional when the argument is removed.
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
                  optional = true
                }
              }
            }
          }
        }
      }
    }
  }
steps:
  - apply: {name: create, skip_checks: [converges]}
  - edit:
      kubernetes_deployment_v1.example:
        - {op: remove, path: /spec/template/spec/volume/0/projected/0/sources/0/config_map/0/optional}
  - apply: {name: change, expect: [update, no-op]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: change
    check: live
    message: optional
