description: With its wait turned off, a Deployment is applied though its pods never start.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/797]
tags: [report, wait]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_deployment_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    wait_for_rollout = false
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
  - simulate: {pods: never}
  - apply
