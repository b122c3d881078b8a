description: A container's security context that does not mention root keeps the pod's ban on running as root.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
# The image runs as root, so its pod cannot start. The wait is off for that reason.
hcl: |
  resource "kubernetes_deployment_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    wait_for_rollout = false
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
            image = "example.invalid/worker:1"
            security_context {
              read_only_root_filesystem = true
            }
          }
          security_context {
            run_as_non_root = true
          }
        }
      }
    }
  }
steps:
  - apply
  - assert:
      name: sent
      object: kubernetes_deployment_v1.worker
      lacks: [/spec/template/spec/containers/0/securityContext/runAsNonRoot]
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: sent
    check: expectation
    message: runAsNonRoot
    workaround: Repeat run_as_non_root = true in each container's security_context.
    workaround_scenario: deployment/non-root-workaround
