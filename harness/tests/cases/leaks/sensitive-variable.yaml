# verdict: pass
description: A sensitive variable goes into a ConfigMap through kubernetes_manifest. Passes.
hcl: |
  variable "password" {
    default   = "LEAK13-sensitive-var"
    sensitive = true
  }
  resource "kubernetes_manifest" "c" {
    manifest = {
      apiVersion = "v1"
      kind       = "ConfigMap"
      metadata   = { name = "c", namespace = var.namespace }
      data       = { password = var.password }
    }
  }
steps: [apply]
