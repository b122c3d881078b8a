description: A list in place of a string is refused with an error, and not with a crash.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/2054]
tags: [report, crash]
hcl: |
  resource "kubernetes_manifest" "notes" {
    manifest = {
      apiVersion = "v1"
      kind       = "ConfigMap"
      metadata   = { name = "notes", namespace = var.namespace }
      data       = { colour = tolist(["green"]) }
    }
  }
steps:
  - plan: {name: refuse, may_fail: true}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.13.0..2.18.1"
    step: refuse
    check: succeeds
    message: panic
