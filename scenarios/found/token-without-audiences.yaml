description: A token request with an empty list of audiences is not replaced at each apply.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.19.0", kubernetes: ">=1.24"}
hcl: |
  resource "kubernetes_service_account_v1" "example" {
    metadata {
      name = "example"
      namespace = var.namespace
    }
  }
  resource "kubernetes_token_request_v1" "example" {
    metadata {
      name = kubernetes_service_account_v1.example.metadata[0].name
      namespace = var.namespace
    }
    spec {
      audiences = []
    }
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.19.0"
    step: create
    check: converges
    message: spec[0].audiences
