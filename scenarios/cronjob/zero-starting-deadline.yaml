description: A starting deadline of 0 seconds reaches a CronJob, and is not taken for none.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_cron_job_v1" "tally" {
    metadata {
      name      = "tally"
      namespace = var.namespace
    }
    spec {
      schedule                  = "0 0 1 1 *"
      starting_deadline_seconds = 0
      job_template {
        metadata {}
        spec {
          template {
            metadata {}
            spec {
              container {
                name  = "main"
                image = "registry.k8s.io/pause:3.10"
              }
            }
          }
        }
      }
    }
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: create
    check: sends
    message: startingDeadlineSeconds
