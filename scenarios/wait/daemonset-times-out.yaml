description: A DaemonSet whose first rollout timed out stays in the state, so that the next apply can replace it.
tags: [basic, wait]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_daemon_set_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    timeouts {
      create = "5s"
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
  - simulate: {pods: never}
  - apply: {name: create, may_fail: true, skip_checks: [waits]}
  - plan: {name: replan, expect: [replace, no-op]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=3.0.0"
    step: replan
    check: expectation
