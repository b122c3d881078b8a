description: An env block with a blank name and no value does not crash the provider.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/1491]
tags: [report, crash]
hcl: |
  resource "kubernetes_deployment" "worker" {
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
            image = "example.invalid/worker:1"
            env {
              name = ""
            }
          }
        }
      }
    }
  }
steps:
  - apply: {name: create, may_error: name}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.6.0..2.6.1"
    step: create
    check: succeeds
    message: interface {} is nil
