description: A Deployment whose first rollout timed out is planned for replacement.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2779]
tags: [report, identity, wait]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_deployment_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    timeouts {
      create = "5s"
    }
    spec {
      selector {
        match_labels = { role = "worker" }
      }
      template {
        metadata {
          labels = { role = "worker" }
        }
        spec {
          container {
            name  = "main"
            image = "example.invalid/worker:1"
          }
        }
      }
    }
  }
steps:
  - simulate: {pods: never}
  - apply: {name: create, may_fail: true}
  - plan: {name: replan, expect: replace}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.38.0"
    engine: terraform
    engine_version: ">=1.12.0"
    step: replan
    check: succeeds
    message: Unexpected Identity Change
