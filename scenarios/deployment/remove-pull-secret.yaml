description: The last image pull secret can be removed from a pod template.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/706]
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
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
          image_pull_secrets {
            name = "registry"
          }
        }
      }
    }
  }
steps:
  - apply
  - configure:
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
              }
            }
          }
        }
  - apply: {name: change}
  - assert:
      name: sent
      object: {apiVersion: apps/v1, kind: Deployment, name: worker}
      lacks: [/spec/template/spec/imagePullSecrets]
