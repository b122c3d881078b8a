description: A Deployment that the last 2.x release created under the old type name needs no change.
tags: [basic, upgrade]
requires: {provider: hashicorp/kubernetes, version: ">=2.38.0"}
hcl: |
  resource "kubernetes_deployment" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    spec {
      selector {
        match_labels = { role = "worker" }
      }
      template {
        metadata {
          labels = { role = "worker" }
        }
        spec {
          container {
            name  = "main"
            image = "registry.k8s.io/pause:3.10"
          }
        }
      }
    }
  }
steps:
  - use: 2.38.0
  - apply
  - use: tested
  - plan: {name: replan, expect: no-op}
