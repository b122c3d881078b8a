description: A new namespace selector of an anti-affinity reaches a Pod, which may be replaced for it.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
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
      }
      affinity {
        pod_anti_affinity {
          preferred_during_scheduling_ignored_during_execution {
            weight = 1
            pod_affinity_term {
              topology_key = "kubernetes.io/hostname"
              namespace_selector {
                match_labels = { team = "one" }
              }
            }
          }
        }
      }
    }
  }
steps:
  - apply
  - edit:
      kubernetes_pod_v1.web:
        - op: replace
          path: /spec/affinity/pod_anti_affinity/preferred_during_scheduling_ignored_during_execution/pod_affinity_term/namespace_selector/match_labels/team
          value: two
  - apply: {name: change, expect: [update, replace]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.33.0"
    step: change
    check: live
    message: namespaceSelector
