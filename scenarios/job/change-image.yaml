description: A new image replaces a Job, because its pod template cannot change.
tags: [basic]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_job_v1" "tally" {
    metadata {
      name      = "tally"
      namespace = var.namespace
    }
    spec {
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
      kubernetes_job_v1.tally:
        - {op: replace, path: /spec/template/spec/container/image, value: "registry.k8s.io/e2e-test-images/busybox:1.37.0-1"}
  - plan: {name: change, expect: replace}
