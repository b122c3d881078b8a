description: A Secret whose name the server generated can be read as a data source.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/2028]
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  data "kubernetes_secret_v1" "login" {
    metadata {
      name      = "login-1"
      namespace = var.namespace
    }
  }
steps:
  - create: {object: {apiVersion: v1, kind: Secret, metadata: {name: login-1, generateName: login-}}}
  - apply: {name: read}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.7.0..2.18.1"
    step: read
    check: succeeds
    message: generate_name
