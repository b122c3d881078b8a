description: The apply of a Job does not end before the Job has.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/534]
tags: [report, job, wait]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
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
            name    = "main"
            image   = "registry.k8s.io/e2e-test-images/busybox:1.36.1-1"
            command = ["true"]
          }
        }
      }
    }
  }
steps:
  - simulate: {pods: 6s}
  - apply: {name: create}
