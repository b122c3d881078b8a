# verdict: fail 3 live
# says: spec.paused is true
description: A Deployment whose paused goes from true to false is no longer paused.
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_deployment_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    wait_for_rollout = false
    lifecycle { ignore_changes = [spec[0].replicas] }
    spec {
      paused   = true
      replicas = 1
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
  data "kubernetes_namespace_v1" "own" {
    metadata { name = var.namespace }
  }
  resource "terraform_data" "once" {
    provisioner "local-exec" { command = "true" }
  }
steps:
  - apply: {skip_checks: [converges]}  # deployment/pause covers that
  - edit:
      kubernetes_deployment_v1.worker: [{op: replace, path: /spec/paused, value: false}, {op: replace, path: /spec/replicas, value: 2}]
  - apply: {name: change}
