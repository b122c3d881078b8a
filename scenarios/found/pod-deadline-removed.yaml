description: A Pod can lose its deadline.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.23.0"}
# The deadline could end the pod before it runs. The wait is off for that reason.
hcl: |
  resource "kubernetes_pod_v1" "example" {
    metadata {
      name = "example"
      namespace = var.namespace
    }
    target_state = ["Pending", "Running"]
    spec {
      container {
        name = "app"
        image = "example.invalid/app:1"
      }
      active_deadline_seconds = 2
    }
  }
steps:
  - apply: {name: create}
  - edit:
      kubernetes_pod_v1.example:
        - {op: remove, path: /spec/active_deadline_seconds}
  - apply: {name: change, expect: [update, replace]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.23.0"
    step: change
    check: succeeds
    message: must be between 1 and
