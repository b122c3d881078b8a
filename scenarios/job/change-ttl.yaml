description: A new ttl_seconds_after_finished reaches the Job.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1330]
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0", kubernetes: ">=1.21"}
hcl: |
  resource "kubernetes_job_v1" "tally" {
    metadata {
      name      = "tally"
      namespace = var.namespace
    }
    spec {
      ttl_seconds_after_finished = 600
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
  }
steps:
  - apply
  - edit:
      kubernetes_job_v1.tally: [{op: replace, path: /spec/ttl_seconds_after_finished, value: 900}]
  - apply: {name: change, expect: [update, replace]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ["2.7.0..2.33.0", ">=2.35.1"]
    step: change
    check: live
    message: ttlSecondsAfterFinished
    workaround: Replace the Job, for example with replace_triggered_by. It then runs again.
    workaround_scenario: job/replace-workaround
