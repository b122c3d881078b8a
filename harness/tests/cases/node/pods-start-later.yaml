# verdict: pass
# says: simulate pods never
description: Pods that are held back start when a later step lets them, also during an apply.
hcl: |
  resource "kubernetes_deployment_v1" "till" {
    metadata {
      name      = "till"
      namespace = var.namespace
    }
    spec {
      selector {
        match_labels = { job = "till" }
      }
      template {
        metadata {
          labels = { job = "till" }
        }
        spec {
          container {
            name  = "main"
            image = "example.invalid/till:1"
          }
        }
      }
    }
  }
steps:
  - simulate: {pods: never}
  - apply:
      after: 1s
      meanwhile:
        - simulate: {pods: ready}
  - assert: {object: kubernetes_deployment_v1.till, has: {status: {availableReplicas: 1}}}
