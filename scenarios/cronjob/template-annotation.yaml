description: A kubernetes.io annotation on a CronJob's job template leaves an empty plan.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/1983]
tags: [report]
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
        metadata {
          annotations = { "kubernetes.io/description" = "yearly" }
        }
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
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.7.0..2.18.1"
    step: create
    check: converges
    message: kubernetes.io/description
