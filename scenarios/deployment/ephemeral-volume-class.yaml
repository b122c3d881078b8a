description: Another storage class for an ephemeral volume updates the Deployment in place.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2917
  - https://github.com/hashicorp/terraform-provider-kubernetes/pull/2918
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.23.0", kubernetes: ">=1.21"}
# The storage classes do not exist, so the pod cannot start. The wait is off for that reason.
hcl: |
  resource "kubernetes_deployment_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    wait_for_rollout = false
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
          volume {
            name = "scratch"
            ephemeral {
              volume_claim_template {
                spec {
                  access_modes       = ["ReadWriteOnce"]
                  storage_class_name = "slow"
                  resources {
                    requests = { storage = "1Gi" }
                  }
                }
              }
            }
          }
        }
      }
    }
  }
steps:
  - apply
  - edit:
      kubernetes_deployment_v1.worker:
        - op: replace
          path: /spec/template/spec/volume/ephemeral/volume_claim_template/spec/storage_class_name
          value: fast
  - apply: {name: change}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.23.0"
    step: change
    check: in-place
