description: A Job that is replaced gets its new time to live, and loses its deadline.
tags: [workaround]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0", engine_version: ">=1.4", kubernetes: ">=1.21"}
hcl: |
  resource "terraform_data" "settings" {
    input = "first"
  }
  resource "kubernetes_job_v1" "tally" {
    metadata {
      name      = "tally"
      namespace = var.namespace
    }
    spec {
      ttl_seconds_after_finished = 600
      active_deadline_seconds    = 600
      template {
        metadata {}
        spec {
          restart_policy = "Never"
          container {
            name    = "main"
            image   = "registry.k8s.io/e2e-test-images/busybox:1.36.1-1"
            command = ["true"]
          }
        }
      }
    }
    lifecycle {
      replace_triggered_by = [terraform_data.settings]
    }
  }
steps:
  - apply
  - edit:
      kubernetes_job_v1.tally:
        - {op: replace, path: /spec/ttl_seconds_after_finished, value: 900}
        - {op: remove, path: /spec/active_deadline_seconds}
      terraform_data.settings: [{op: replace, path: /input, value: second}]
  - apply: {expect: {kubernetes_job_v1.tally: replace}}
  - assert:
      object: kubernetes_job_v1.tally
      has: {spec: {ttlSecondsAfterFinished: 900}}
      lacks: [/spec/activeDeadlineSeconds]
