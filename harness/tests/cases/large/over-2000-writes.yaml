# verdict: pass
description: A wait follows 2,001 writes.
skip_checks: [converges, destroys]
files:
  bulk.tf: |
    resource "kubernetes_config_map_v1" "bulk" {
      count = 2001
      metadata {
        name      = "c${count.index}"
        namespace = var.namespace
      }
    }
hcl: "# nothing yet"
steps:
  - apply
  - forget: kubernetes_config_map_v1.bulk
  - configure:
      files: {bulk.tf: null}
      hcl: |
        resource "kubernetes_manifest" "main" {
          manifest = {
            apiVersion = "v1"
            kind       = "ConfigMap"
            metadata   = { name = "main", namespace = var.namespace }
          }
          wait { fields = { "metadata.annotations[\"ticket\"]" = "^42$" } }
          timeouts { create = "10s" }
        }
  - apply:
      meanwhile:
        - patch:
            object: {apiVersion: v1, kind: ConfigMap, name: main}
            merge: {metadata: {annotations: {ticket: "42"}}}
