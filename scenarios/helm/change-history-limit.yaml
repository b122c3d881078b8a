description: A change to max_history alone updates a release in place.
tags: [basic, helm]
requires: {provider: hashicorp/helm}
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
  }
steps:
  - apply
  - edit:
      helm_release.tiny: [{op: replace, path: /max_history, value: 5}]
  - apply: {name: change, expect: update}
