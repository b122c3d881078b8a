description: Importing a StatefulSet with a claim template does not replace it.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2707]
tags: [report, import]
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
              containers: [{name: main, image: 'registry.k8s.io/pause:3.10'}]
  - import: {resource: kubernetes_stateful_set_v1.worker, id: "${var.namespace}/worker"}
  - plan: {name: adopt}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: adopt
    check: in-place
    workaround: Add spec[0].volume_claim_template[0].metadata[0].namespace to ignore_changes.
    workaround_scenario: statefulset/import-claim-template-workaround
