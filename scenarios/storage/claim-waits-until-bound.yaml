description: The apply of a claim does not end before it has its volume.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/232]
tags: [report, wait]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_persistent_volume_claim_v1" "books" {
    metadata {
      name      = "books"
      namespace = var.namespace
    }
    spec {
      access_modes = ["ReadWriteOnce"]
      resources {
        requests = { storage = "1Gi" }
      }
    }
  }
steps:
  - simulate: {volumes: 4s}
  - apply: {name: create}
