description: Values that an upgrade failed to apply are planned again.
links: [https://github.com/hashicorp/terraform-provider-helm/issues/472]
tags: [report, helm]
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
  - configure:
      hcl: |
        resource "helm_release" "tiny" {
          name      = "tiny"
          namespace = var.namespace
          chart     = "./chart"
          values    = ["colour: amber"]
        }
  - apply: {error: no amber}
  - plan: {name: retry, expect: update}
