description: Importing a Deployment that mounts a volume does not restart its pods.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1314
  - https://github.com/hashicorp/terraform-provider-kubernetes/pull/2061
tags: [report, import]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
# An import leaves wait_for_rollout off, so the default would add a change of its own to the plan.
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
  - assert:
      name: untouched
      object: {apiVersion: apps/v1, kind: Deployment, name: worker}
      has: {metadata: {generation: 1}}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.7.0..2.19.0"
    step: untouched
    check: expectation
    message: generation
