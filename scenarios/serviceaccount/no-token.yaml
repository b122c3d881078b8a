description: Creating a ServiceAccount does not wait for a token that Kubernetes no longer makes.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1724]
tags: [report, serviceaccount, wait]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0", kubernetes: ">=1.24"}
hcl: |
  resource "kubernetes_service_account_v1" "robot" {
    metadata {
      name      = "robot"
      namespace = var.namespace
    }
    timeouts {
      create = "10s"
    }
  }
steps:
  - apply: {name: create, expect: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.7.0..2.12.1"
    step: create
    check: succeeds
    message: Waiting for default secret
