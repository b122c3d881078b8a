description: A StatefulSet with the OnDelete strategy can be created with the default wait.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1166]
tags: [report, wait]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_stateful_set_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    spec {
      service_name = "worker"
      update_strategy {
        type = "OnDelete"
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
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: create
    check: succeeds
    message: only available for RollingUpdate
