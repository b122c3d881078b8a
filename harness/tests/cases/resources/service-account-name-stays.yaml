# verdict: fail 3 clears
# says: serviceAccountName
description: A pod template that no longer names a ServiceAccount stops using it.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1089
checks: [clears]
hcl: |
  resource "kubernetes_deployment_v1" "ledger" {
    wait_for_rollout = false
    metadata {
      name = "ledger"
      namespace = var.namespace
    }
    spec {
      selector {
        match_labels = { role = "ledger" }
      }
      template {
        metadata {
          labels = { role = "ledger" }
        }
        spec {
          service_account_name = "bookkeeper"
          container {
            name = "main"
            image = "example.invalid/main:1"
          }
        }
      }
    }
  }
steps:
  - apply
  - configure:
      hcl: |
        resource "kubernetes_deployment_v1" "ledger" {
          wait_for_rollout = false
          metadata {
            name = "ledger"
            namespace = var.namespace
          }
          spec {
            selector {
              match_labels = { role = "ledger" }
            }
            template {
              metadata {
                labels = { role = "ledger" }
              }
              spec {
                container {
                  name = "main"
                  image = "example.invalid/main:1"
                }
              }
            }
          }
        }
  - apply
