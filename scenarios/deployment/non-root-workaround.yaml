description: A container whose security context repeats run_as_non_root keeps the ban on running as root.
tags: [workaround]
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
              run_as_non_root           = true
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
      object: kubernetes_deployment_v1.worker
      has: {spec: {template: {spec: {containers: [{securityContext: {runAsNonRoot: true}}]}}}}
