description: A Job with a retry limit for each index keeps the server's default for its overall limit.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2861]
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.33.0", kubernetes: ">=1.29.0"}
hcl: |
  resource "kubernetes_cron_job_v1" "tally" {
    metadata {
      name      = "tally"
      namespace = var.namespace
    }
    spec {
      schedule = "5 3 1 1 *"
      job_template {
        metadata {}
        spec {
          completion_mode         = "Indexed"
          completions             = 9
          backoff_limit_per_index = 2
          template {
            metadata {}
            spec {
              restart_policy = "Never"
              container {
                name  = "main"
                image = "example.invalid/worker:1"
              }
            }
          }
        }
      }
    }
  }
steps:
  - apply
  - assert: {name: sent, object: kubernetes_cron_job_v1.tally, lacks: [/spec/jobTemplate/spec/backoffLimit]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.33.0"
    step: sent
    check: expectation
    message: backoffLimit
