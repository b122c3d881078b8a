# The same Deployment as in ../../scenarios/typed.yaml.
variable "name" {}
variable "image" {}

resource "kubernetes_deployment_v1" "worker" {
  metadata {
    name = var.name
  }
  wait_for_rollout = false
  spec {
    selector {
      match_labels = { role = var.name }
    }
    template {
      metadata {
        labels = { role = var.name }
      }
      spec {
        container {
          name  = "main"
          image = var.image
        }
      }
    }
  }
}
