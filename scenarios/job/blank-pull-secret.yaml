description: An image pull secret with a blank name does not crash the provider.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2654]
tags: [report, crash]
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
          image_pull_secrets {
            name = ""
          }
        }
      }
    }
  }
steps:
  - apply: {name: create, may_error: name}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: create
    check: succeeds
    message: interface {} is nil
