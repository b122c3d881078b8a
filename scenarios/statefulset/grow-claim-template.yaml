description: A larger claim template reaches the StatefulSet, which may be replaced for it.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2049]
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_stateful_set_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    spec {
      service_name = "worker"
      volume_claim_template {
        metadata {
          name = "books"
        }
        spec {
          access_modes = ["ReadWriteOnce"]
          resources {
            requests = { storage = "2Gi" }
          }
        }
      }
      selector {
        match_labels = { role = "worker" }
      }
      template {
        metadata {
          labels = { role = "worker" }
        }
        spec {
          container {
            name  = "main"
            image = "registry.k8s.io/pause:3.10"
          }
        }
      }
    }
  }
steps:
  - apply
  - edit:
      kubernetes_stateful_set_v1.worker:
        - {op: replace, path: /spec/volume_claim_template/spec/resources/requests/storage, value: 7Gi}
  - apply: {name: change, expect: [update, replace]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: change
    check: live
    message: volumeClaimTemplates
