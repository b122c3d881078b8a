# verdict: pass
description: The provider hides the volume that the server adds for a Pod's token.
hcl: |
  resource "kubernetes_pod_v1" "a" {
    metadata {
      name      = "a"
      namespace = var.namespace
    }
    spec {
      init_container {
        name  = "first"
        image = "example.invalid/a:1"
      }
      container {
        name  = "main"
        image = "example.invalid/a:1"
      }
    }
  }
  data "kubernetes_pod_v1" "a" {
    metadata {
      name      = "a"
      namespace = var.namespace
    }
    depends_on = [kubernetes_pod_v1.a]
  }
steps:
  - apply
  - forget: kubernetes_pod_v1.a
  - import: kubernetes_pod_v1.a
