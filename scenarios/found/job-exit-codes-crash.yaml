description: A Job can have a failure rule on exit codes that names no container.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.26.0", kubernetes: ">=1.26"}
# After a wait the provider does not read the Job back, and the crash comes only in the next plan.
hcl: |
  resource "kubernetes_job_v1" "example" {
    metadata {
      name = "example"
      namespace = var.namespace
    }
    wait_for_completion = false
    spec {
      template {
        spec {
          restart_policy = "Never"
          container {
            name = "app"
            image = "example.invalid/app:1"
          }
        }
        metadata {}
      }
      pod_failure_policy {
        rule {
          action = "FailJob"
          on_exit_codes {
            operator = "In"
            values = [2]
          }
        }
      }
    }
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.26.0"
    step: create
    check: succeeds
    message: nil pointer dereference
