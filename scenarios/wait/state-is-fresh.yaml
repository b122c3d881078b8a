description: After a wait, state holds the value that was waited for.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/2173]
tags: [report, wait]
hcl: |
  resource "kubernetes_manifest" "main" {
    manifest = {
      apiVersion = "v1"
      kind       = "ConfigMap"
      metadata   = { name = "main", namespace = var.namespace }
      data       = { colour = "green" }
    }
    wait_for = { fields = { "metadata.annotations[\"ticket\"]" = "^42$" } }
    timeouts {
      create = "60s"
    }
  }
steps:
  - apply:
      name: create
      meanwhile:
        - patch:
            object: {apiVersion: v1, kind: ConfigMap, name: main}
            merge: {metadata: {annotations: {ticket: "42"}}}
  - assert:
      name: fresh
      state: kubernetes_manifest.main
      has: {object: {metadata: {annotations: {ticket: "42"}}}}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.6.0..2.21.1"
    step: fresh
    check: expectation
