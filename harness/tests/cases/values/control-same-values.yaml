# verdict: pass
description: The server spells some values in another way, and drops zeros that mean nothing.
checks: [extras]
hcl: |
  resource "kubernetes_secret_v1" "a" {
    metadata {
      name      = "a"
      namespace = var.namespace
      labels    = { blank = "" }
    }
    data        = { text = "some words" }
    binary_data = { bytes = base64encode("other words") }
  }
  resource "kubernetes_deployment_v1" "a" {
    metadata {
      name      = "a"
      namespace = var.namespace
    }
    spec {
      replicas = 0
      selector {
        match_labels = { role = "a" }
      }
      template {
        metadata {
          labels = { role = "a" }
        }
        spec {
          container {
            name        = "main"
            image       = "example.invalid/a:1"
            args        = ["a", "a", "b"]
            working_dir = ""
            resources {
              limits = { cpu = "0.5", memory = "1024Mi" }
            }
            dynamic "env" {
              for_each = { B = "", A = kubernetes_secret_v1.a.metadata[0].uid }
              content {
                name  = env.key
                value = env.value
              }
            }
            volume_mount {
              name       = "a"
              mount_path = "/a"
              read_only  = false
            }
          }
          volume {
            name = "a"
            secret {
              secret_name  = "a"
              default_mode = "0440"
            }
          }
        }
      }
    }
  }
  data "kubernetes_secret_v1" "a" {
    metadata {
      name      = "a"
      namespace = var.namespace
    }
    depends_on = [kubernetes_secret_v1.a]
  }
  data "kubernetes_resource" "own" {
    api_version = "v1"
    kind        = "Namespace"
    metadata { name = var.namespace }
  }
steps:
  - apply
  - forget: kubernetes_deployment_v1.a
  - import: kubernetes_deployment_v1.a
