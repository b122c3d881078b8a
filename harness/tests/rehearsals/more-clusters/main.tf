variable "regions" { default = ["eu", "us"] }

provider "kubernetes" {
  alias    = "region"
  for_each = toset(var.regions)
  host     = "https://${each.key}.example.invalid"
}

resource "kubernetes_namespace_v1" "monitoring" {
  for_each = { for region in var.regions : region => true }
  provider = kubernetes.region[each.key]
  metadata { name = "monitoring" }
}

module "shop" {
  source = "./team"
  host   = "https://shop.example.invalid"
}

module "mail" {
  source = "./team"
  host   = "https://mail.example.invalid"
}
