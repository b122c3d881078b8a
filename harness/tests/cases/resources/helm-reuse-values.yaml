# verdict: pass
# unchecked: helm_release.r keeps earlier values
description: reuse_values keeps the values of the last release, as it is meant to.
requires: {provider: hashicorp/helm}
files:
  chart/Chart.yaml: "{apiVersion: v2, name: tiny, version: 1.0.0}"
  chart/templates/cm.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: app}
    data: {values: {{ toJson .Values | quote }} }
hcl: |
  resource "helm_release" "r" {
    name         = "r"
    namespace    = var.namespace
    chart        = "./chart"
    reuse_values = true
    values       = ["a: one"]
  }
steps:
  - apply
  - edit:
      helm_release.r: [{op: replace, path: /values, value: ["b: two"]}]
  - apply
