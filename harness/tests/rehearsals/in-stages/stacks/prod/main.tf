variable "image" { type = string }

resource "aws_iam_role" "app" {}

resource "helm_release" "operator" {
  name             = "operator"
  chart            = "${path.module}/../../chart"
  namespace        = "operators"
  create_namespace = true
}

resource "kubernetes_manifest" "lamp" {
  manifest = {
    apiVersion = "lab.example/v1"
    kind       = "Lamp"
    metadata   = { name = "desk", namespace = "operators" }
    spec       = { colour = trimspace(file("../../${basename(path.cwd)}-settings/colour.txt")) }
  }
  depends_on = [helm_release.operator]
}

data "kubernetes_secret_v1" "login" {
  metadata {
    name      = "login"
    namespace = "shop"
  }
}

resource "kubernetes_config_map_v1" "settings" {
  metadata {
    name      = "settings"
    namespace = "shop"
  }
  data = { image = var.image, user = data.kubernetes_secret_v1.login.data["user"] }
}

resource "kubernetes_service_account_v1" "app" {
  metadata {
    name        = "app"
    annotations = { "eks.amazonaws.com/role-arn" = aws_iam_role.app.arn }
  }
}

resource "kubernetes_job_v1" "migrate" {
  metadata { name = "migrate" }
  spec {
    template {
      metadata {}
      spec {
        service_account_name = "migrations"
        container {
          name  = "migrate"
          image = var.image
        }
      }
    }
  }
}
