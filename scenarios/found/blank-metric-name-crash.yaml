description: An external metric with a blank name does not crash the provider.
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
      metric {
        type = "External"
        external {
          target {
            type = "AverageValue"
            average_value = "2"
          }
          metric {
            name = ""
          }
        }
      }
    }
  }
steps:
  - apply: {name: create, may_fail: true}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.11.0"
    step: create
    check: succeeds
    message: interface conversion
