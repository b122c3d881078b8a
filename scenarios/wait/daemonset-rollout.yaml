description: The apply of a DaemonSet does not end before its pods are ready.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2092]
tags: [report, wait]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_daemon_set_v1" "worker" {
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
  - simulate: {pods: 6s}
  - apply: {name: create}
