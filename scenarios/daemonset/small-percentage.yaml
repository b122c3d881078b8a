description: A DaemonSet can limit a rolling update to 5% of its pods.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/2653]
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0", kubernetes: ">=1.21"}
hcl: |
  resource "kubernetes_daemon_set_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    spec {
      strategy {
        rolling_update {
          max_unavailable = "5%"
        }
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
    version: "2.35.0"
    step: create
    check: succeeds
    message: max_unavailable
