description: An Azure disk that names no file system gets the server's default.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_deployment_v1" "web" {
    metadata {
      name      = "web"
      namespace = var.namespace
    }
    spec {
      replicas = 0
      selector {
        match_labels = { role = "web" }
      }
      template {
        metadata {
          labels = { role = "web" }
        }
        spec {
          container {
            name  = "main"
            image = "registry.k8s.io/pause:3.10"
          }
          volume {
            name = "data"
            azure_disk {
              caching_mode  = "ReadOnly"
              data_disk_uri = "https://disk.invalid/data.vhd"
              disk_name     = "data"
            }
          }
        }
      }
    }
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: create
    check: sends
    message: azureDisk.fsType
