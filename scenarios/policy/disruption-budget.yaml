description: A new limit reaches a PodDisruptionBudget, which may be replaced for it.
tags: [basic]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_pod_disruption_budget_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    spec {
      max_unavailable = "1"
      selector {
        match_labels = { role = "worker" }
      }
    }
  }
steps:
  - apply
  - edit:
      kubernetes_pod_disruption_budget_v1.worker: [{op: replace, path: /spec/max_unavailable, value: 25%}]
  - apply: {name: change, expect: [update, replace]}
