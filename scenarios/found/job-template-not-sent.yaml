description: An annotation that is added to a Job's template reaches the Job.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_job_v1" "example" {
    metadata {
      name = "example"
      namespace = var.namespace
    }
    spec {
      template {
        spec {
          restart_policy = "Never"
          container {
            name    = "app"
            image   = "registry.k8s.io/e2e-test-images/busybox:1.36.1-1"
            command = ["true"]
          }
        }
        metadata {}
      }
    }
  }
steps:
  - apply: {name: create, skip_checks: [converges]}
  - edit:
      kubernetes_job_v1.example:
        - {op: add, path: /spec/template/metadata/annotations, value: {alpha: alpha}}
  - apply: {name: change, expect: [update, replace]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: change
    check: live
    message: annotations
    workaround: Replace the Job when its template changes, for example with replace_triggered_by.
    workaround_scenario: job/change-template-workaround
