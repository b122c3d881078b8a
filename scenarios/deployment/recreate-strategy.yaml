description: A Deployment can go from rolling updates to the Recreate strategy.
tags: [basic]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_deployment_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    spec {
      strategy {
        type = "RollingUpdate"
      }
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
  - apply
  - edit:
      kubernetes_deployment_v1.worker: [{op: replace, path: /spec/strategy/type, value: Recreate}]
  - apply: {name: change, expect: update}
