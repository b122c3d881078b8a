# The same release as in ../../scenarios/helm.yaml.
terraform {
  required_providers {
    helm = { source = "hashicorp/helm" }
  }
}

variable "name" {}
variable "image" {}

resource "helm_release" "worker" {
  name   = var.name
  chart  = "./chart"
  values = ["image: ${var.image}"]
  wait   = false
}
