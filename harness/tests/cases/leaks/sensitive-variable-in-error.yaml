# verdict: fail 1 succeeds
# says: <secret>
description: A sensitive variable that the server refuses and quotes.
hcl: |
  variable "password" {
    default   = "LEAK14 sensitive var"
    sensitive = true
  }
  resource "kubernetes_service_v1" "c" {
    metadata {
      name      = "c"
      namespace = var.namespace
    }
    spec {
      type          = "ExternalName"
      external_name = var.password
    }
  }
steps: [apply]
