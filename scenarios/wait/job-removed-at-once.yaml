description: The wait for a Job ends well if the Job is removed as soon as it has completed.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1578]
tags: [report, job, wait]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
# The Job is meant to be gone, so there is nothing to compare, and the next plan creates it again.
skip_checks: [live, converges]
hcl: |
  resource "kubernetes_job_v1" "migrate" {
    metadata {
      name      = "migrate"
      namespace = var.namespace
    }
    spec {
      ttl_seconds_after_finished = 0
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
