description: An object that leaves a chart is deleted, unless its resource policy is keep.
tags: [basic, helm]
requires: {provider: hashicorp/helm}
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: tiny
    version: 1.0.0
  chart/templates/objects.yaml: |
    {{ if .Values.enabled }}
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: goes}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: stays, annotations: {helm.sh/resource-policy: keep}}
    {{ end }}
hcl: |
  resource "helm_release" "tiny" {
    name      = "tiny"
    namespace = var.namespace
    chart     = "./chart"
    values    = ["enabled: true"]
  }
steps:
  - apply
  - edit:
      helm_release.tiny: [{op: replace, path: /values/0, value: "enabled: false"}]
  - apply: {name: change, expect: update}
  - assert: {object: {apiVersion: v1, kind: ConfigMap, name: stays}, has: {kind: ConfigMap}}
