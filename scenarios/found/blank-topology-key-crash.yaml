description: A preferred affinity with a blank topology key does not crash the provider.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_deployment_v1" "example" {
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
          affinity {
            pod_affinity {
              preferred_during_scheduling_ignored_during_execution {
                pod_affinity_term {
                  topology_key = ""
                }
                weight = 2
              }
            }
          }
        }
      }
    }
  }
steps:
  - apply: {name: create, may_fail: true}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.12.0"
    step: create
    check: succeeds
    message: index out of range
