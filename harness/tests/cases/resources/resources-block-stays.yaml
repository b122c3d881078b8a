# verdict: fail 3 clears
# says: resources.limits
description: A container whose resources block is removed has no limits any more.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1230
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/754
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
          container {
            name = "main"
            image = "example.invalid/main:1"
            resources {
              limits = { cpu = "700m" }
            }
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
