description: A StatefulSet can be read when its pod template names a namespace.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/2362]
tags: [report]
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
  - apply
  - patch:
      object: kubernetes_stateful_set_v1.worker
      merge: {spec: {template: {metadata: {namespace: default}}}}
  - plan: {name: replan, expect: [no-op, update, replace]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.7.0..2.24.0"
    step: replan
    check: succeeds
    message: Invalid address to set
