# verdict: pass
description: Removing the Optional+Computed image_pull_policy keeps its value.
hcl: |
  resource "kubernetes_deployment_v1" "x" {
    metadata {
      name = "x"
      namespace = "${var.namespace}"
    }
    wait_for_rollout = false
    spec {
      selector {
        match_labels = {"app": "a"}
      }
      template {
        metadata {
          labels = {"app": "a"}
        }
        spec {
          container {
            name = "c"
            image = "img:1"
            image_pull_policy = "Always"
          }
        }
      }
    }
  }
steps:
- apply
- configure:
    hcl: |
      resource "kubernetes_deployment_v1" "x" {
        metadata {
          name = "x"
          namespace = "${var.namespace}"
        }
        wait_for_rollout = false
        spec {
          selector {
            match_labels = {"app": "a"}
          }
          template {
            metadata {
              labels = {"app": "a"}
            }
            spec {
              container {
                name = "c"
                image = "img:1"
              }
            }
          }
        }
      }
- apply
