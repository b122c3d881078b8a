variable "teams" { type = set(string) }

resource "kubernetes_manifest" "widget" {
  for_each = var.teams
  manifest = { apiVersion = "lab.example/v1alpha1", kind = "Widget", metadata = { name = each.key }, spec = { size = 1 } }
}

resource "kubernetes_secret_v1" "off" {
  count = 0
  metadata { name = "off" }
}
