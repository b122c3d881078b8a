# verdict: fail 2 reads
# says: se_linux_options[0].type is ""
description: An import reads each field for which the resource has an attribute.
hcl: |
  resource "kubernetes_deployment_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    wait_for_rollout = false
    spec {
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
          security_context {
            se_linux_options {
              level = "s0:c7"
            }
          }
        }
      }
    }
  }
steps:
  - create:
      object:
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: worker}
        spec:
          selector: {matchLabels: {role: worker}}
          template:
            metadata: {labels: {role: worker}}
            spec:
              securityContext: {seLinuxOptions: {level: s0, type: container_t}}
              containers: [{name: main, image: "example.invalid/worker:1"}]
  - import: {resource: kubernetes_deployment_v1.worker, id: "${var.namespace}/worker"}
