# verdict: error
# says: `crds:`
description: Nothing installs the kind.
hcl: |
  resource "kubernetes_manifest" "w" {
    manifest = { apiVersion = "example.com/v1", kind = "Absent", metadata = { name = "w", namespace = var.namespace } }
  }
steps:
  - apply
