description: helm_template renders a chart with its values.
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
  data "helm_template" "tiny" {
    name   = "tiny"
    chart  = "./chart"
    values = ["colour: teal"]
  }
  output "colour" {
    value = yamldecode(data.helm_template.tiny.manifest).data.colour
  }
steps:
  - apply: {name: render}
  - assert: {outputs: {colour: teal}}
