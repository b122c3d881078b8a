description: State that Terraform wrote needs no change under the tested engine, and its objects can be updated.
tags: [basic, upgrade]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
manifests:
  notes: {apiVersion: v1, kind: ConfigMap, metadata: {name: notes}, data: {colour: green}}
hcl: |
  resource "kubernetes_secret_v1" "login" {
    metadata {
      name      = "login"
      namespace = var.namespace
    }
    type = "Opaque"
  }
steps:
  - use: terraform
  - apply
  - use: tested
  - plan: {name: replan, expect: no-op}
  - edit:
      notes: [{op: replace, path: /data/colour, value: blue}]
  - apply: {name: change}
