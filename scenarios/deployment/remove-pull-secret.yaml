description: The last image pull secret can be removed from a pod template.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2445
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/706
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
          }
          image_pull_secrets {
            name = "registry"
          }
        }
      }
    }
  }
steps:
  - apply
  - edit:
      kubernetes_deployment_v1.worker: [{op: remove, path: /spec/template/spec/image_pull_secrets}]
  - apply: {name: change}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: change
    check: clears
    message: imagePullSecrets
    workaround: Remove the block, and then remove imagePullSecrets from the Deployment with kubectl.
    workaround_scenario: deployment/remove-pull-secret-workaround
