# verdict: fail 3 live
# says: is still being deleted
description: A replacement is written to the old object, which a finalizer still holds.
requires: {provider: alekc/kubectl}
hcl: |
  resource "kubectl_manifest" "notes" {
    force_new = true
    yaml_body = yamlencode({
      apiVersion = "v1"
      kind       = "ConfigMap"
      metadata   = { name = "notes", namespace = var.namespace, finalizers = ["example.com/hold"] }
      data       = { colour = "red" }
    })
  }
steps:
  - apply
  - edit: {kubectl_manifest.notes: [{op: replace, path: /yaml_body/data/colour, value: blue}]}
  - apply: {expect: replace}
