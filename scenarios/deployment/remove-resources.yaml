description: A container whose resources block is removed has no limits any more.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1230
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1568
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
checks: [clears]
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
            resources {
              limits = { cpu = "700m" }
            }
          }
        }
      }
    }
  }
steps:
  - apply
  - edit:
      kubernetes_deployment_v1.worker: [{op: remove, path: /spec/template/spec/container/resources}]
  - apply: {name: change}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: change
    check: clears
    message: resources
    workaround: Keep the resources block, and write limits = {} and requests = {} in it.
    workaround_scenario: deployment/clear-fields-workaround
