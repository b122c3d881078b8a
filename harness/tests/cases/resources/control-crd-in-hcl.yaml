# verdict: pass
description: A cluster holds a CRD only once, and it is compared all the same.
hcl: |
  resource "kubernetes_manifest" "crd" {
    manifest = {
      apiVersion = "apiextensions.k8s.io/v1"
      kind       = "CustomResourceDefinition"
      metadata   = { name = "knobs.twice.example.com" }
      spec = {
        group    = "twice.example.com"
        scope    = "Namespaced"
        names    = { kind = "Knob", plural = "knobs", shortNames = ["kn"] }
        versions = [{ name = "v1", served = true, storage = true, schema = { openAPIV3Schema = { type = "object" } } }]
      }
    }
  }
steps:
  - apply
  - edit: {kubernetes_manifest.crd: [{op: replace, path: /manifest/spec/names/shortNames, value: [kb]}]}
  - apply: {expect: update}
