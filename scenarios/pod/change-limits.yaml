description: New limits replace a Pod, because an ordinary update cannot change them.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/1889]
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
# No node takes this Pod, so the first step marks it as running.
hcl: |
  resource "kubernetes_pod_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    spec {
      node_selector = { rack = "none" }
      container {
        name  = "main"
        image = "example.invalid/worker:1"
        resources {
          limits = { cpu = 1 }
        }
      }
    }
  }
steps:
  - apply:
      meanwhile:
        - patch: {object: {apiVersion: v1, kind: Pod, name: worker}, status: true, merge: {status: {phase: Running}}}
  - edit:
      kubernetes_pod_v1.worker: [{op: replace, path: /spec/container/resources/limits/cpu, value: 2}]
  - plan: {name: change, expect: replace}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.7.0..2.15.0"
    step: change
    check: expectation
