description: A claim whose class binds on first use does not block the apply that is to create its pod.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1986]
tags: [report, wait]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
# The error depends on what the provider is doing when its time runs out.
snapshot: false
hcl: |
  resource "kubernetes_storage_class_v1" "late" {
    metadata {
      name = "late-${var.namespace}"
    }
    storage_provisioner = "example.invalid/disks"
    volume_binding_mode = "WaitForFirstConsumer"
  }
  resource "kubernetes_persistent_volume_claim_v1" "books" {
    metadata {
      name      = "books"
      namespace = var.namespace
    }
    timeouts {
      create = "5s"
    }
    spec {
      storage_class_name = kubernetes_storage_class_v1.late.metadata[0].name
      access_modes = ["ReadWriteOnce"]
      resources {
        requests = { storage = "1Gi" }
      }
    }
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: create
    check: succeeds
    message: [context deadline exceeded, timeout while waiting]
