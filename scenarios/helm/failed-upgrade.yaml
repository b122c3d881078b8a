description: Values that an upgrade failed to apply are planned again.
tags: [basic, helm]
requires: {provider: hashicorp/helm}
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: tiny
    version: 1.0.0
  chart/templates/object.yaml: |
    {{ if eq .Values.colour "amber" }}{{ fail "no amber" }}{{ end }}
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: tiny}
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
  - apply: {error: no amber}
  - plan: {name: retry, expect: update}
