description: A label that leaves kubernetes_labels leaves the object.
tags: [basic]
requires: {provider: hashicorp/kubernetes, version: ">=2.10.0"}
hcl: |
  resource "kubernetes_labels" "notes" {
    api_version = "v1"
    kind        = "ConfigMap"
    metadata {
      name      = "notes"
      namespace = var.namespace
    }
    labels = { tier = "back", team = "sales" }
  }
steps:
  - create: {object: {apiVersion: v1, kind: ConfigMap, metadata: {name: notes}, data: {owner: sales}}}
  - apply
  - edit:
      kubernetes_labels.notes: [{op: remove, path: /labels/team}]
  - apply: {name: change, expect: update}
  - assert:
      object: {apiVersion: v1, kind: ConfigMap, name: notes}
      has: {metadata: {labels: {tier: back}}}
      lacks: [/metadata/labels/team]
