variable "docker_config" { default = "~/.docker/config.json" }

resource "kubernetes_secret_v1" "pull" {
  metadata { name = "pull" }
  type = "kubernetes.io/dockerconfigjson"
  data = { ".dockerconfigjson" = file(var.docker_config) }
}

resource "kubernetes_ingress" "shop" {
  metadata { name = "shop" }
  spec {
    backend {
      service_name = "shop"
      service_port = 80
    }
  }
}
