description: A release from 2.17.0 that ignores changes to postrender can be updated.
links:
  - https://github.com/hashicorp/terraform-provider-helm/issues/1647
  - https://github.com/hashicorp/terraform-provider-helm/pull/1649
tags: [report, helm, upgrade]
requires: {provider: hashicorp/helm, version: ">=2.17.0"}
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: tiny
    version: 1.0.0
  chart/templates/object.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: tiny}
    data: {colour: "{{ .Values.colour }}"}
hcl: |
  resource "helm_release" "tiny" {
    name        = "tiny"
    namespace   = var.namespace
    chart       = "./chart"
    max_history = 3
    lifecycle {
      ignore_changes = [postrender]
    }
  }
steps:
  - use: 2.17.0
  - apply
  - use: tested
  - edit:
      helm_release.tiny: [{op: replace, path: /max_history, value: 5}]
  - apply: {name: change, expect: update}
known_bugs:
  - provider: hashicorp/helm
    version: "3.0.0..3.0.1"
    step: change
    check: succeeds
    message: post-renderer
