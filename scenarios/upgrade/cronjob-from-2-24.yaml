description: A CronJob that release 2.24.0 created needs no change.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/2387]
tags: [report, upgrade]
requires: {provider: hashicorp/kubernetes, version: ">=2.24.0"}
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
  - use: 2.24.0
  - apply
  - use: tested
  - plan: {name: replan, expect: no-op}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.25.0..2.25.1"
    step: replan
    check: in-place
