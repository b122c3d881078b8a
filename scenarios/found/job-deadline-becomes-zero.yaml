description: A Job whose deadline is removed has none, and not one of 0 seconds.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
# The deadline could end the Job before its pod runs. The wait is off for that reason.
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
      active_deadline_seconds = 2
    }
  }
steps:
  - apply: {name: create, skip_checks: [converges]}
  - edit:
      kubernetes_job_v1.example:
        - {op: remove, path: /spec/active_deadline_seconds}
  - apply: {name: change, expect: [update, replace]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: change
    check: live
    message: activeDeadlineSeconds
    workaround: Replace the Job, for example with replace_triggered_by. It then runs again.
    workaround_scenario: job/replace-workaround
