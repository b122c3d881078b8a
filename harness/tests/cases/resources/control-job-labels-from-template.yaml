# verdict: pass
description: The server copies the template labels to a Job created with none; they stay when labels are added.
hcl: |
  resource "kubernetes_job_v1" "x" {
    metadata {
      name = "x"
      namespace = "${var.namespace}"
    }
    wait_for_completion = false
    spec {
      template {
        metadata {
          labels = {"app": "a"}
        }
        spec {
          container {
            name = "c"
            image = "img:1"
          }
          restart_policy = "Never"
        }
      }
    }
  }
steps:
- apply
- configure:
    hcl: |
      resource "kubernetes_job_v1" "x" {
        metadata {
          labels = {"k": "w02bb7"}
          name = "x"
          namespace = "${var.namespace}"
        }
        wait_for_completion = false
        spec {
          template {
            metadata {
              labels = {"app": "a"}
            }
            spec {
              container {
                name = "c"
                image = "img:1"
              }
              restart_policy = "Never"
            }
          }
        }
      }
- apply
