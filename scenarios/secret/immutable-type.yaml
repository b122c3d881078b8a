description: A Secret's type cannot change, so a new one replaces it.
tags: [basic, secret, immutable]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_secret_v1" "word" {
    metadata {
      name      = "word"
      namespace = var.namespace
    }
    type = "example.com/first"
  }
steps:
  - apply: {name: create, expect: create}
  - configure:
      hcl: |
        resource "kubernetes_secret_v1" "word" {
          metadata {
            name      = "word"
            namespace = var.namespace
          }
          type = "example.com/second"
        }
  - apply: {name: change, expect: replace}
  - assert: {object: {apiVersion: v1, kind: Secret, name: word}, has: {type: example.com/second}}
