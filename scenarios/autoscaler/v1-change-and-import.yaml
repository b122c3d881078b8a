description: An autoscaling/v1 autoscaler can be changed in place and imported.
tags: [basic, import]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_horizontal_pod_autoscaler_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    spec {
      max_replicas = 5
      scale_target_ref {
        api_version = "apps/v1"
        kind        = "Deployment"
        name        = "worker"
      }
    }
  }
steps:
  - apply
  - edit:
      kubernetes_horizontal_pod_autoscaler_v1.worker: [{op: replace, path: /spec/max_replicas, value: 8}]
  - apply: {name: change, expect: update}
  - forget: kubernetes_horizontal_pod_autoscaler_v1.worker
  - import: kubernetes_horizontal_pod_autoscaler_v1.worker
  - plan: {name: replan, expect: no-op}
