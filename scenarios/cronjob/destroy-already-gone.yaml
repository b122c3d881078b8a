description: A CronJob that has gone since the last refresh can be destroyed.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0", kubernetes: ">=1.21"}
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
  - delete: kubernetes_cron_job_v1.tally
  - apply: {name: remove, destroy: true, refresh: false}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: remove
    check: succeeds
    message: not found
