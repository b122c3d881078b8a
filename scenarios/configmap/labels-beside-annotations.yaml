description: Labelling an object keeps the annotations that another resource gave it.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2285
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1791
tags: [report]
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
  }
steps:
  - create: {object: {apiVersion: v1, kind: ConfigMap, metadata: {name: notes}, data: {owner: sales}}}
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.10.0"
    step: create
    check: converges
    message: annotations.keeper
    links:
      - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2285
      - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1791
      - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2726
    workaround: Give each resource that writes to the object a field_manager of its own.
    workaround_scenario: configmap/labels-beside-annotations-workaround
