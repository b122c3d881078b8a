description: A new image updates a DaemonSet in place.
tags: [basic]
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
  - apply
  - edit:
      kubernetes_daemon_set_v1.worker:
        - {op: replace, path: /spec/template/spec/container/image, value: "registry.k8s.io/pause:3.10.1"}
  - apply: {name: change, expect: update}
