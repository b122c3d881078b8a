description: A sensitive variable in a manifest is not shown in the plan.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1728
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2073
tags: [report]
checks: [secrets]
hcl: |
  variable "phrase" {
    default   = "walnut-lantern"
    sensitive = true
  }
  resource "kubernetes_manifest" "notes" {
    manifest = {
      apiVersion = "v1"
      kind       = "ConfigMap"
      metadata   = { name = "notes", namespace = var.namespace }
      data       = { phrase = var.phrase }
    }
  }
steps:
  - plan: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.6.0"
    step: create
    check: secrets
    message: object.data.phrase
