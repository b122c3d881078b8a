description: The last volume can be removed from a pod template.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/2006]
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
checks: [clears]
hcl: |
  resource "kubernetes_deployment_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    spec {
      selector {
        match_labels = { role = "worker" }
      }
      template {
        metadata {
          labels = { role = "worker" }
        }
        spec {
          container {
            name  = "main"
            image = "registry.k8s.io/pause:3.10"
          }
          volume {
            name = "scratch"
            empty_dir {}
          }
        }
      }
    }
  }
steps:
  - apply
  - edit:
      kubernetes_deployment_v1.worker: [{op: remove, path: /spec/template/spec/volume}]
  - apply: {name: change}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.7.0..2.18.1"
    step: change
    check: clears
    message: volumes
