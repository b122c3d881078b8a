variable "host" {}

provider "kubernetes" { host = var.host }

resource "kubernetes_namespace_v1" "monitoring" {
  metadata { name = "monitoring" }
}
