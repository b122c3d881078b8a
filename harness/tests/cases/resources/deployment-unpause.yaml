# verdict: fail 3 live
# says: spec.paused is true
description: A Deployment whose paused goes from true to false is unpaused.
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
      paused = true
    }
  }
steps:
- apply: {skip_checks: [converges]}  # A itself never converges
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
          paused = false
        }
      }
- apply
