description: A new max_failed_indexes reaches the Job.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.33.0", kubernetes: ">=1.29"}
hcl: |
  resource "kubernetes_job_v1" "example" {
    metadata {
      name = "example"
      namespace = var.namespace
    }
    spec {
      template {
        spec {
          restart_policy = "Never"
          container {
            name    = "app"
            image   = "registry.k8s.io/e2e-test-images/busybox:1.36.1-1"
            command = ["true"]
          }
        }
        metadata {}
      }
      completion_mode = "Indexed"
      completions = 5
    }
  }
steps:
  - apply: {name: create, skip_checks: [converges]}
  - edit:
      kubernetes_job_v1.example:
        - {op: add, path: /spec/max_failed_indexes, value: 2}
  - apply: {name: change, expect: [update, replace]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.33.0"
    step: change
    check: live
    message: maxFailedIndexes
