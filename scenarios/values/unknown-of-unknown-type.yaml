description: A manifest can hold a value whose type is known only after the apply.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/2055]
tags: [report, crash]
requires: {provider: hashicorp/kubernetes, version: ">=2.6.0", engine_version: ">=1.4.0"}
hcl: |
  resource "terraform_data" "source" {
    input = jsonencode({ colour = "green" })
  }
  resource "kubernetes_manifest" "notes" {
    manifest = {
      apiVersion = "v1"
      kind       = "ConfigMap"
      metadata   = { name = "notes", namespace = var.namespace }
      data       = jsondecode(terraform_data.source.output)
    }
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.6.0..2.18.1"
    step: create
    check: succeeds
    message: panic
