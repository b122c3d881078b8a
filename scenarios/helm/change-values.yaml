description: New values upgrade a release in place.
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
    name      = "tiny"
    namespace = var.namespace
    chart     = "./chart"
    values    = ["colour: teal"]
  }
steps:
  - apply
  - edit:
      helm_release.tiny: [{op: replace, path: /values/0, value: "colour: amber"}]
  - apply: {name: change, expect: update}
