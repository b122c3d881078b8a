description: An autoscaler of version 2 with target_cpu_utilization_percentage settles.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.11.0"}
hcl: |
  resource "kubernetes_horizontal_pod_autoscaler_v2" "example" {
    metadata {
      name = "example"
      namespace = var.namespace
    }
    spec {
      max_replicas = 5
      scale_target_ref {
        api_version = "apps/v1"
        kind = "Deployment"
        name = "web"
      }
      target_cpu_utilization_percentage = 2
    }
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.11.0"
    step: create
    check: converges
    message: target_cpu_utilization_percentage
