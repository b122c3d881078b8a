# An operator as its chart would install it, for a cluster with other nodes, Secrets and disks.
resource "kubernetes_namespace_v1" "operator" {
  metadata {
    name = "operator"
  }
}

resource "kubernetes_service_v1" "server" {
  metadata {
    name      = "server"
    namespace = kubernetes_namespace_v1.operator.id
  }
  spec {
    type          = "ExternalName"
    external_name = "localhost"
  }
}

resource "kubernetes_api_service_v1" "metrics" {
  metadata {
    name = "v1.metrics.example.com"
  }
  spec {
    group                    = "metrics.example.com"
    version                  = "v1"
    group_priority_minimum   = 1
    version_priority         = 1
    insecure_skip_tls_verify = true
    service {
      name      = kubernetes_service_v1.server.metadata[0].name
      namespace = kubernetes_namespace_v1.operator.id
      port      = 9
    }
  }
}

resource "kubernetes_validating_webhook_configuration_v1" "guard" {
  metadata {
    name = "guard"
  }
  webhook {
    name                      = "guard.example.com"
    admission_review_versions = ["v1"]
    side_effects              = "None"
    failure_policy            = "Fail"
    client_config {
      url = "https://127.0.0.1:9/"
    }
    rule {
      api_groups   = ["*"]
      api_versions = ["*"]
      operations   = ["*"]
      resources    = ["*"]
    }
  }
}

resource "kubernetes_namespace_v1" "shop" {
  metadata {
    name = "shop"
  }
  depends_on = [kubernetes_api_service_v1.metrics, kubernetes_validating_webhook_configuration_v1.guard]
}

resource "kubernetes_persistent_volume_claim_v1" "data" {
  metadata {
    name      = "data"
    namespace = kubernetes_namespace_v1.shop.id
  }
  spec {
    storage_class_name = "gp3"
    access_modes       = ["ReadWriteOnce"]
    resources {
      requests = { storage = "1Gi" }
    }
  }
}

resource "kubernetes_pod_v1" "trainer" {
  metadata {
    name      = "trainer"
    namespace = kubernetes_namespace_v1.shop.id
  }
  spec {
    node_selector = { pool = "gpu" }
    container {
      name  = "main"
      image = "example.invalid/trainer:1"
      env_from {
        secret_ref {
          name = "from-the-vault"
        }
      }
    }
  }
}
