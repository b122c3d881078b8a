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
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.7.0..2.20.0"
    step: create
    check: sends
    message: jobs.spec.backoffLimit
    everywhere: true
