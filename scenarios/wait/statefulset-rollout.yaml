description: Neither the create nor the update of a StatefulSet ends before its pods are ready.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/605]
tags: [report, wait]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_stateful_set_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    spec {
      service_name = "worker"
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
  - simulate: {pods: 4s}
  - apply: {name: create}
  - edit:
      kubernetes_stateful_set_v1.worker:
        - {op: replace, path: /spec/template/spec/container/image, value: "registry.k8s.io/pause:3.10.1"}
  - apply: {name: change, expect: update}
