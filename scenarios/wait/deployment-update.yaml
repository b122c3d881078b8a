description: The update of a Deployment does not end while only its old pods are ready.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1036]
tags: [report, wait]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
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
        }
      }
    }
  }
steps:
  - apply
  - simulate: {pods: 6s}
  - edit:
      kubernetes_deployment_v1.worker:
        - {op: replace, path: /spec/template/spec/container/image, value: "registry.k8s.io/pause:3.10.1"}
  - apply: {name: change, expect: update}
