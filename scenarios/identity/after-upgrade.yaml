description: A Secret from before resource identities can be updated without a refresh.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2779]
tags: [report, identity, upgrade, secret]
requires: {provider: hashicorp/kubernetes, version: ">=2.37.1"}
hcl: |
  resource "kubernetes_secret_v1" "word" {
    metadata {
      name      = "word"
      namespace = var.namespace
    }
    data = { word = "first" }
  }
steps:
  - use: 2.37.1
  - apply
  - use: tested
  - configure:
      hcl: |
        resource "kubernetes_secret_v1" "word" {
          metadata {
            name      = "word"
            namespace = var.namespace
          }
          data = { word = "second" }
        }
  - apply: {name: change, refresh: false, expect: update}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.38.0"
    engine: terraform
    engine_version: ">=1.12.0"
    step: change
    check: succeeds
    message: Unexpected Identity Change
