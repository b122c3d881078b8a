description: A probe's new delay reaches a Pod, which may be replaced for it.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.9.0"}
hcl: |
  resource "kubernetes_pod_v1" "web" {
    metadata {
      name      = "web"
      namespace = var.namespace
    }
    spec {
      container {
        name  = "main"
        image = "registry.k8s.io/pause:3.10"
        liveness_probe {
          initial_delay_seconds = 600
          tcp_socket { port = 8080 }
        }
      }
    }
  }
steps:
  - apply
  - edit:
      kubernetes_pod_v1.web:
        - {op: replace, path: /spec/container/liveness_probe/initial_delay_seconds, value: 900}
  - apply: {name: change, expect: [update, replace]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.9.0"
    step: change
    check: live
    message: initialDelaySeconds
