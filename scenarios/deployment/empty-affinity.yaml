description: A Deployment with an empty affinity block leaves an empty plan.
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
          }
          affinity {}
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
    message: affinity
