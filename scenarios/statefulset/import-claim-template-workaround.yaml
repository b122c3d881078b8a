description: A StatefulSet is imported in place when its claim template's namespace is ignored.
tags: [workaround]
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
            image = "example.invalid/worker:1"
          }
        }
      }
    }
    lifecycle {
      ignore_changes = [spec[0].volume_claim_template[0].metadata[0].namespace]
    }
  }
steps:
  - create:
      object:
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: worker}
        spec:
          selector: {matchLabels: {role: worker}}
          serviceName: worker
          volumeClaimTemplates: [{metadata: {name: books}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}]
          template:
            metadata: {labels: {role: worker}}
            spec:
              automountServiceAccountToken: true
              enableServiceLinks: true
              containers: [{name: main, image: 'example.invalid/worker:1'}]
  - import: {resource: kubernetes_stateful_set_v1.worker, id: "${var.namespace}/worker"}
  - plan: {name: adopt}
