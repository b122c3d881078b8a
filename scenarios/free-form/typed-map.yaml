description: A typed map can stand for a free-form object.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2771]
tags: [report, free-form]
crds: [lab/panel.yaml]
hcl: |
  resource "kubernetes_manifest" "main" {
    manifest = {
      apiVersion = "lab.test/v1"
      kind       = "Panel"
      metadata   = { name = "main", namespace = var.namespace }
      spec       = { settings = tomap({ mode = "slow" }) }
    }
  }
steps:
  - apply: {name: create, expect: create}
  - assert:
      object: {apiVersion: lab.test/v1, kind: Panel, name: main}
      has: {spec: {settings: {mode: slow}}}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.6.0"
    step: create
    check: succeeds
    message: wrong final value type
