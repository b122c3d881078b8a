description: A minimum of 0 replicas is sent or refused, and not silently changed to 1.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_horizontal_pod_autoscaler_v2" "web" {
    metadata {
      name      = "web"
      namespace = var.namespace
    }
    spec {
      min_replicas = 0
      max_replicas = 5
      scale_target_ref {
        api_version = "apps/v1"
        kind        = "Deployment"
        name        = "web"
      }
    }
  }
steps:
  - apply: {name: create, may_error: minReplicas}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.11.0"
    step: create
    check: converges
    message: min_replicas
