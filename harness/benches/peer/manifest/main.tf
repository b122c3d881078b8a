# The same Deployment as in ../../scenarios/manifest.yaml.
variable "name" {}
variable "image" {}

resource "kubernetes_manifest" "worker" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = var.name, namespace = "default" }
    spec = {
      selector = { matchLabels = { role = var.name } }
      template = {
        metadata = { labels = { role = var.name } }
        spec     = { containers = [{ name = "main", image = var.image }] }
      }
    }
  }
}
