description: The apply of a Job that fails is an error.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/625]
tags: [report, job, wait]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_job_v1" "migrate" {
    metadata {
      name      = "migrate"
      namespace = var.namespace
    }
    spec {
      backoff_limit = 0
      template {
        metadata {}
        spec {
          restart_policy = "Never"
          container {
            name    = "main"
            image   = "registry.k8s.io/e2e-test-images/busybox:1.36.1-1"
            command = ["false"]
          }
        }
      }
    }
  }
steps:
  - simulate: {pods: fail}
  - apply: {name: create, error: failed state}
