description: Labels under a field manager of their own leave the annotations of another resource alone.
tags: [workaround]
requires: {provider: hashicorp/kubernetes, version: ">=2.10.0"}
hcl: |
  resource "kubernetes_annotations" "notes" {
    api_version = "v1"
    kind        = "ConfigMap"
    metadata {
      name      = "notes"
      namespace = var.namespace
    }
    annotations = { keeper = "finance" }
  }
  resource "kubernetes_labels" "notes" {
    api_version = "v1"
    kind        = "ConfigMap"
    metadata {
      name      = "notes"
      namespace = var.namespace
    }
    labels     = { tier = "back" }
    depends_on = [kubernetes_annotations.notes]

    field_manager = "labels"
  }
steps:
  - create: {object: {apiVersion: v1, kind: ConfigMap, metadata: {name: notes}, data: {owner: sales}}}
  - apply: {name: create}
