description: An env_from block with nothing in it does not crash the provider.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2294
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/850
tags: [report, crash]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_deployment_v1" "worker" {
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
            env_from {}
          }
        }
      }
    }
  }
steps:
  - apply: {name: create, may_error: envFrom}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: create
    check: succeeds
    message: interface {} is nil
