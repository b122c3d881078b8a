description: An apply that waits for a Job returns only when the Job has completed.
tags: [controllers, job, wait]
requires: {controllers: true}
hcl: |
  resource "kubernetes_job_v1" "migrate" {
    metadata {
      name      = "migrate"
      namespace = var.namespace
    }
    spec {
      template {
        metadata {}
        spec {
          restart_policy = "Never"
          container {
            name    = "migrate"
            image   = "registry.k8s.io/e2e-test-images/busybox:1.36.1-1"
            command = ["sleep", "2"]
          }
        }
      }
    }
    wait_for_completion = true
    timeouts {
      create = "2m"
    }
  }
steps:
  - apply: {name: run, expect: create}
  - assert:
      object: {apiVersion: batch/v1, kind: Job, name: migrate}
      contains:
        status:
          succeeded: 1
          conditions: [{type: Complete, status: "True"}]
