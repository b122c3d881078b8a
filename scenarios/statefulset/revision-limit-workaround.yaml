description: A StatefulSet that names its revision limit gets it.
tags: [workaround]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_stateful_set_v1" "db" {
    metadata {
      name      = "db"
      namespace = var.namespace
    }
    spec {
      service_name           = "db"
      revision_history_limit = 10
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
            image = "registry.k8s.io/pause:3.10"
          }
        }
      }
    }
  }
steps:
  - apply
  - assert: {object: kubernetes_stateful_set_v1.db, has: {spec: {revisionHistoryLimit: 10}}}
