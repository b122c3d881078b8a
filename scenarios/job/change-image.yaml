description: A new image replaces a Job, because its pod template cannot change.
tags: [basic]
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
  - apply
  - edit:
      kubernetes_job_v1.tally:
        - {op: replace, path: /spec/template/spec/container/image, value: "example.invalid/worker:2"}
  - plan: {name: change, expect: replace}
