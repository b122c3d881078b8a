description: An empty match_expressions block is refused, or else does not replace the Deployment at each apply.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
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
        match_expressions {}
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
          }
        }
      }
    }
  }
steps:
  - apply: {name: create, may_fail: true}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: create
    check: converges
