description: A StatefulSet from before resource identities can be updated with the default wait.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2926
  - https://github.com/hashicorp/terraform-provider-kubernetes/pull/2967
tags: [report, identity, wait]
requires: {provider: hashicorp/kubernetes, version: ">=2.37.1"}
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
  - use: 2.37.1
  - apply
  - use: tested
  - edit:
      kubernetes_stateful_set_v1.worker:
        - {op: replace, path: /spec/template/spec/container/image, value: "registry.k8s.io/pause:3.10.1"}
  - apply: {name: change, expect: update}
