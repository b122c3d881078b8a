description: A pod template that no longer names a ServiceAccount stops using it.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1089]
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
checks: [clears]
# The account does not exist, so there can be no pod. The wait is off for that reason.
hcl: |
  resource "kubernetes_deployment_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    wait_for_rollout = false
    spec {
      selector {
        match_labels = { role = "worker" }
      }
      template {
        metadata {
          labels = { role = "worker" }
        }
        spec {
          service_account_name = "clerk"
          container {
            name  = "main"
            image = "example.invalid/worker:1"
          }
        }
      }
    }
  }
steps:
  - apply
  - edit:
      kubernetes_deployment_v1.worker: [{op: remove, path: /spec/template/spec/service_account_name}]
  - apply: {name: change}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: change
    check: clears
    message: serviceAccount
    workaround: Write service_account_name = "default", and do not remove the argument.
    workaround_scenario: deployment/clear-fields-workaround
