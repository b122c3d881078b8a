description: A StatefulSet that names no revision limit keeps the default of ten, so that it can be rolled back.
tags: [sends]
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
            name    = "main"
            image   = "registry.k8s.io/e2e-test-images/busybox:1.36.1-1"
            command = ["sleep", "3600"]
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
    message: statefulsets.spec.revisionHistoryLimit
    everywhere: true
    workaround: Write revision_history_limit = 10 when you create the StatefulSet.
    workaround_scenario: statefulset/revision-limit-workaround
