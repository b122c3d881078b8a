description: A Job that names no retry limit gets the default of six.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/1968]
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_job_v1" "tally" {
    metadata {
      name      = "tally"
      namespace = var.namespace
    }
    wait_for_completion = false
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
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.7.0..2.20.0"
    step: create
    check: sends
    message: jobs.spec.backoffLimit
    everywhere: true
