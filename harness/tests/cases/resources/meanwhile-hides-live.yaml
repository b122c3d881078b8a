# verdict: fail 3 live
description: A Deployment whose paused goes from true to false is no longer paused.
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_deployment_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    wait_for_rollout = false
    spec {
      paused = true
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
          }
        }
      }
    }
  }
steps:
  - apply:
      skip_checks: [converges]
      meanwhile:
        - patch:
            object: {apiVersion: apps/v1, kind: Deployment, name: worker}
            status: true
            merge: {status: {observedGeneration: 1}}
  - edit:
      kubernetes_deployment_v1.worker: [{op: replace, path: /spec/paused, value: false}]
  - apply: {name: change}
