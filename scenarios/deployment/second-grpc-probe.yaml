description: A second grpc block of a probe is refused, and never dropped.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_deployment_v1" "web" {
    metadata {
      name      = "web"
      namespace = var.namespace
    }
    spec {
      replicas = 0
      selector {
        match_labels = { role = "web" }
      }
      template {
        metadata {
          labels = { role = "web" }
        }
        spec {
          container {
            name  = "main"
            image = "registry.k8s.io/pause:3.10"
            liveness_probe {
              grpc { port = 8080 }
              grpc { port = 8081 }
            }
          }
        }
      }
    }
  }
steps:
  - apply: {name: create, may_error: Too many grpc blocks}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.17.0"
    step: create
    check: converges
    message: grpc[1]
