description: A toleration for a taint that Kubernetes itself sets leaves an empty plan.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/2380]
tags: [report]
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
          toleration {
            key      = "node.kubernetes.io/not-ready"
            operator = "Exists"
          }
        }
      }
    }
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.7.0..2.37.1"
    step: create
    check: converges
    message: toleration
