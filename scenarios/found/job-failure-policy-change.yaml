description: A new failure policy replaces a Job, since it cannot be updated.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.26.0", kubernetes: ">=1.26"}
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
      pod_failure_policy {
        rule {
          action = "FailJob"
          on_pod_condition {
            type = "alpha"
          }
        }
      }
    }
  }
steps:
  - apply: {name: create, skip_checks: [converges]}
  - edit:
      kubernetes_job_v1.example:
        - {op: replace, path: /spec/pod_failure_policy/rule/0/on_pod_condition/0/type, value: beta}
  - apply: {name: change, expect: [update, replace]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.26.0"
    step: change
    check: succeeds
    message: field is immutable
