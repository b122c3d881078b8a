description: A Deployment settles when a container has a restart policy.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=3.0.0"}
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
            restart_policy = "Always"
          }
        }
      }
    }
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=3.0.0"
    step: create
    check: converges
    message: restart_policy
