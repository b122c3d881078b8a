description: A Deployment settles when an HTTP hook names no path.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
# Nothing answers the hook, so the pod cannot start. The wait is off for that reason.
hcl: |
  resource "kubernetes_deployment_v1" "example" {
    metadata {
      name = "example"
      namespace = var.namespace
    }
    wait_for_rollout = false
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
            image = "example.invalid/app:1"
            lifecycle {
              post_start {
                http_get {
                  port = "8080"
                }
              }
            }
          }
        }
      }
    }
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: create
    check: converges
    message: http_get[0].path
