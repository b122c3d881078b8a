# verdict: pass
description: A blank, with which a module leaves an attribute unset, need not reach the object.
hcl: |
  resource "kubernetes_validating_webhook_configuration_v1" "a" {
    metadata { name = var.namespace }
    webhook {
      name                      = "a.example.com"
      side_effects              = "None"
      admission_review_versions = ["v1"]
      client_config {
        ca_bundle = ""
        service {
          name      = "a"
          namespace = var.namespace
          path      = ""
        }
      }
    }
  }
  resource "kubernetes_persistent_volume_claim_v1" "a" {
    metadata {
      name      = "a"
      namespace = var.namespace
    }
    spec {
      volume_name  = ""
      access_modes = ["ReadWriteOnce"]
      resources {
        requests = { storage = "1Gi" }
      }
    }
  }
steps:
  - apply
