description: A StatefulSet gets the same min_ready_seconds from a create as from an update.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.32.0", kubernetes: ">=1.23"}
hcl: |
  resource "kubernetes_stateful_set_v1" "example" {
    metadata {
      name = "example"
      namespace = var.namespace
    }
    spec {
      selector {
        match_labels = {
          app = "web"
        }
      }
      template {
        metadata {
          labels = {
            app = "web"
          }
        }
        spec {
          container {
            name = "app"
            image = "registry.k8s.io/pause:3.10"
          }
        }
      }
      service_name = "alpha"
    }
  }
steps:
  - apply: {name: create, skip_checks: [converges]}
  - edit:
      kubernetes_stateful_set_v1.example:
        - {op: add, path: /spec/min_ready_seconds, value: 2}
  - apply: {name: change, expect: [update, replace]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.32.0"
    step: change
    check: live
    message: minReadySeconds
