description: A key that leaves kubernetes_config_map_v1_data leaves the object, and others' keys stay.
tags: [basic]
requires: {provider: hashicorp/kubernetes, version: ">=2.10.0"}
hcl: |
  resource "kubernetes_config_map_v1_data" "notes" {
    metadata {
      name      = "notes"
      namespace = var.namespace
    }
    data = { colour = "green", size = "large" }
  }
steps:
  - create: {object: {apiVersion: v1, kind: ConfigMap, metadata: {name: notes}, data: {owner: sales}}}
  - apply
  - edit:
      kubernetes_config_map_v1_data.notes: [{op: remove, path: /data/size}]
  - apply: {name: change, expect: update}
  - assert:
      object: {apiVersion: v1, kind: ConfigMap, name: notes}
      has: {data: {owner: sales, colour: green}}
      lacks: [/data/size]
