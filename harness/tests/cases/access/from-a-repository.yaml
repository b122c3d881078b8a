# verdict: pass
description: A release follows the charts that the harness serves.
requires: {provider: hashicorp/helm}
files:
  old/Chart.yaml: "{apiVersion: v2, name: tiny, version: 1.0.0, appVersion: 1.10}"
  new/Chart.yaml: "{apiVersion: v2, name: tiny, version: 1.1.0+build.7}"
  old/templates/settings.yaml: &template |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {version: "{{ .Chart.Version }}"}
  new/templates/settings.yaml: *template
charts: [old]
hcl: |
  resource "helm_release" "tiny" {
    name       = "tiny"
    namespace  = var.namespace
    repository = var.chart_repository
    chart      = "tiny"
    version    = "1.0.0"
  }
steps:
  - apply
  - edit: {helm_release.tiny: [{op: replace, path: /version, value: 1.1.0+build.7}]}
  - configure: {charts: [old, ./new/]}
  - apply: {expect: update}
  - assert: {object: {apiVersion: v1, kind: ConfigMap, name: settings}, has: {data: {version: 1.1.0+build.7}}}
