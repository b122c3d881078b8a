description: Limits go when they are set to an empty map, and a ServiceAccount when it is set to the default one.
tags: [workaround]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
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
            resources {
              limits   = { cpu = "700m" }
              requests = { cpu = "100m" }
            }
          }
        }
      }
    }
  }
steps:
  - apply
  - edit:
      kubernetes_deployment_v1.worker:
        - {op: replace, path: /spec/template/spec/service_account_name, value: default}
        - {op: replace, path: /spec/template/spec/container/resources/limits, value: {}}
        - {op: replace, path: /spec/template/spec/container/resources/requests, value: {}}
  - apply: {expect: update}
  - assert:
      object: kubernetes_deployment_v1.worker
      has: {spec: {template: {spec: {serviceAccountName: default}}}}
      lacks: [/spec/template/spec/containers/0/resources/limits, /spec/template/spec/containers/0/resources/requests]
