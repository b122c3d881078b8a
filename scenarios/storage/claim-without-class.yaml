description: A claim with an empty storage class name asks for no class, and not for the default one.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1379
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/864
tags: [report]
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
  - assert: {name: sent, object: kubernetes_persistent_volume_claim_v1.books, has: {spec: {storageClassName: ''}}}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: sent
    check: expectation
    message: storageClassName
    workaround: Write the claim as a kubernetes_manifest.
    workaround_scenario: storage/claim-without-class-workaround
