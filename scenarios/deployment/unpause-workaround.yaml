description: A Deployment that is resumed with kubectl stays so, once paused is false.
tags: [workaround]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
# A paused Deployment never rolls out. The wait is off for that reason.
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
  - apply: {skip_checks: [converges]}  # deployment/pause covers that
  - edit:
      kubernetes_deployment_v1.worker: [{op: replace, path: /spec/paused, value: false}]
  - patch: {object: kubernetes_deployment_v1.worker, merge: {spec: {paused: false}}}
  - apply: {expect: no-op}
  - assert: {object: kubernetes_deployment_v1.worker, lacks: [/spec/paused]}
