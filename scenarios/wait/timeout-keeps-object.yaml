description: An object whose wait timed out stays in state, so that the next apply succeeds.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1455]
tags: [report, wait]
hcl: |
  resource "kubernetes_manifest" "main" {
    manifest = {
      apiVersion = "v1"
      kind       = "ConfigMap"
      metadata   = { name = "main", namespace = var.namespace }
      data       = { gate = "shut" }
    }
    wait_for = { fields = { "data.gate" = "open" } }
    timeouts {
      create = "5s"
    }
  }
steps:
  - apply: {name: create, may_fail: true}
  - assert: {object: {apiVersion: v1, kind: ConfigMap, name: main}, has: {data: {gate: shut}}}
  - configure:
      hcl: |
        resource "kubernetes_manifest" "main" {
          manifest = {
            apiVersion = "v1"
            kind       = "ConfigMap"
            metadata   = { name = "main", namespace = var.namespace }
            data       = { gate = "shut" }
          }
        }
  - apply: {name: retry, expect: [replace, update]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.6.0..2.22.0"
    step: retry
    check: succeeds
    message: Cannot create resource that already exists
