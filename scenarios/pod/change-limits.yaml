description: New limits replace a Pod, because an ordinary update cannot change them.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/1889]
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_pod_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    spec {
      container {
        name  = "main"
        image = "registry.k8s.io/pause:3.10"
        resources {
          limits = { cpu = "10m" }
        }
      }
    }
  }
steps:
  - apply
  - edit:
      kubernetes_pod_v1.worker: [{op: replace, path: /spec/container/resources/limits/cpu, value: 20m}]
  - plan: {name: change, expect: replace}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.7.0..2.15.0"
    step: change
    check: expectation
