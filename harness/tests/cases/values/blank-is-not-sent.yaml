# verdict: fail 1 sends
# says: spec[0].storage_class_name sets ""
description: A claim with an empty storage class name asks for no class, and not for the default one.
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_persistent_volume_claim_v1" "books" {
    metadata {
      name      = "books"
      namespace = var.namespace
    }
    wait_until_bound = false
    spec {
      storage_class_name = ""
      access_modes       = ["ReadWriteOnce"]
      resources {
        requests = { storage = "1Gi" }
      }
    }
  }
steps:
  - apply
