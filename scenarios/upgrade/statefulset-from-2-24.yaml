description: A StatefulSet that release 2.24.0 created needs no change.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2385
  - https://github.com/hashicorp/terraform-provider-kubernetes/pull/2387
tags: [report, upgrade]
requires: {provider: hashicorp/kubernetes, version: ">=2.24.0"}
hcl: |
  resource "kubernetes_stateful_set_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    spec {
      service_name = "worker"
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
            image = "registry.k8s.io/pause:3.10"
          }
        }
      }
    }
  }
steps:
  - use: 2.24.0
  - apply
  - use: tested
  - plan: {name: replan, expect: no-op}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.25.0..2.25.1"
    step: replan
    check: in-place
