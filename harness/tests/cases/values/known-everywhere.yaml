# verdict: pass
# says: sends (known bug)
description: A StatefulSet that names no revision limit keeps the default of ten, so that it can be rolled back.
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_stateful_set_v1" "db" {
    metadata {
      name      = "db"
      namespace = var.namespace
    }
    spec {
      service_name = "db"
      selector {
        match_labels = { role = "db" }
      }
      template {
        metadata {
          labels = { role = "db" }
        }
        spec {
          container {
            name  = "main"
            image = "example.invalid/db:1"
          }
        }
      }
    }
  }
steps:
  - apply: {name: create}
