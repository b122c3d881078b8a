description: A new schedule updates a CronJob in place.
tags: [basic]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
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
  - edit:
      kubernetes_cron_job_v1.tally: [{op: replace, path: /spec/schedule, value: "5 4 1 1 *"}]
  - apply: {name: change, expect: update}
