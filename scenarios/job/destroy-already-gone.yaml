description: A Job that has gone since the last refresh can be destroyed.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/1825]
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
  - apply
  - delete: kubernetes_job_v1.tally
  - apply: {name: remove, destroy: true, refresh: false}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.7.0..2.13.1"
    step: remove
    check: succeeds
    message: not found
