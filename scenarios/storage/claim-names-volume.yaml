description: A claim binds the volume that it names, and both then settle.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/74]
tags: [report, wait]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_persistent_volume_v1" "disk" {
    metadata {
      name = "disk-${var.namespace}"
    }
    spec {
      capacity     = { storage = "1Gi" }
      access_modes = ["ReadWriteOnce"]
      storage_class_name = "manual-${var.namespace}"
      persistent_volume_source {
        host_path {
          path = "/mnt/books"
        }
      }
    }
  }
  resource "kubernetes_persistent_volume_claim_v1" "books" {
    metadata {
      name      = "books"
      namespace = var.namespace
    }
    spec {
      volume_name = kubernetes_persistent_volume_v1.disk.metadata[0].name
      storage_class_name = "manual-${var.namespace}"
      access_modes = ["ReadWriteOnce"]
      resources {
        requests = { storage = "1Gi" }
      }
    }
  }
steps:
  - apply: {name: create}
  - assert: {object: kubernetes_persistent_volume_v1.disk, has: {status: {phase: Bound}}}
