# verdict: pass
# says: the imported object never had it
description: An imported object need not have a default that the provider spells out when it creates one.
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
            volume_mount {
              name       = "scratch"
              mount_path = "/scratch"
            }
          }
          volume {
            name = "scratch"
            empty_dir {}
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
              automountServiceAccountToken: true
              enableServiceLinks: true
              volumes: [{name: scratch, emptyDir: {}}]
              containers: [{name: main, image: 'example.invalid/worker:1', volumeMounts: [{name: scratch, mountPath: /scratch}]}]
  - import: {resource: kubernetes_deployment_v1.worker, id: "${var.namespace}/worker"}
  - apply: {name: adopt}
