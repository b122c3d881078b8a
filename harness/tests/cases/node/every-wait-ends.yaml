# verdict: pass
description: Each kind of object that a provider waits for becomes ready.
hcl: |
  resource "kubernetes_namespace_v1" "shop" {
    metadata {
      name = "${var.namespace}-shop"
    }
    wait_for_default_service_account = true
  }
  locals {
    namespace = kubernetes_namespace_v1.shop.metadata[0].name
  }
  resource "kubernetes_persistent_volume_claim_v1" "data" {
    metadata {
      name      = "data"
      namespace = local.namespace
    }
    spec {
      access_modes = ["ReadWriteOnce"]
      resources {
        requests = { storage = "1Gi" }
      }
    }
  }
  resource "kubernetes_job_v1" "migrate" {
    metadata {
      name      = "migrate"
      namespace = local.namespace
    }
    spec {
      template {
        metadata {}
        spec {
          restart_policy = "Never"
          container {
            name  = "main"
            image = "example.invalid/migrate:1"
          }
          volume {
            name = "data"
            persistent_volume_claim {
              claim_name = kubernetes_persistent_volume_claim_v1.data.metadata[0].name
            }
          }
        }
      }
    }
  }
  resource "kubernetes_pod_v1" "shell" {
    metadata {
      name      = "shell"
      namespace = var.namespace
    }
    spec {
      container {
        name  = "main"
        image = "example.invalid/shell:1"
      }
    }
  }
  resource "kubernetes_resource_quota_v1" "small" {
    metadata {
      name      = "small"
      namespace = local.namespace
    }
    spec {
      hard = { secrets = 5 }
    }
  }
  resource "kubernetes_service_v1" "web" {
    metadata {
      name      = "web"
      namespace = var.namespace
    }
    spec {
      type = "LoadBalancer"
      port { port = 80 }
    }
  }
  resource "kubernetes_ingress_v1" "web" {
    metadata {
      name      = "web"
      namespace = var.namespace
    }
    wait_for_load_balancer = true
    spec {
      default_backend {
        service {
          name = "web"
          port { number = 80 }
        }
      }
    }
  }
  resource "kubernetes_certificate_signing_request_v1" "user" {
    metadata {
      name = var.namespace
    }
    spec {
      signer_name = "kubernetes.io/kube-apiserver-client"
      usages      = ["client auth"]
      request     = <<-EOT
        -----BEGIN CERTIFICATE REQUEST-----
        MIHJMHECAQAwDzENMAsGA1UEAwwEdXNlcjBZMBMGByqGSM49AgEGCCqGSM49AwEH
        A0IABKMYNCuHnPzNwDeOeg2E81XqkgCKCI5455KDH8OFavNfpE9aKpi9Dru0FP8B
        rTBrg+M06MAdv17em6gJj+Y20VagADAKBggqhkjOPQQDAgNIADBFAiAUjvyYWG2Q
        d9YIpg0uh7LCsRErV1RYwCZMepOjhdodxwIhAK6zZS/5sCGVNHJ1OhUgNXCw6XMf
        t0SucaWPBsY58I2I
        -----END CERTIFICATE REQUEST-----
      EOT
    }
  }
  output "seen" {
    value = [
      endswith(kubernetes_service_v1.web.status[0].load_balancer[0].ingress[0].hostname, ".invalid"),
      startswith(kubernetes_ingress_v1.web.status[0].load_balancer[0].ingress[0].ip, "198.51.100."),
      startswith(kubernetes_certificate_signing_request_v1.user.certificate, "-----BEGIN CERTIFICATE"),
    ]
  }
steps:
  - apply
  - assert: {outputs: {seen: [true, true, true]}}
