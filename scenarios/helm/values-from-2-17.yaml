description: State with values that the last 2.x release wrote can be read.
links:
  - https://github.com/hashicorp/terraform-provider-helm/issues/1637
  - https://github.com/hashicorp/terraform-provider-helm/pull/1638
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
    name      = "tiny"
    namespace = var.namespace
    chart     = "./chart"
    values    = ["colour: teal"]
  }
steps:
  - use: 2.17.0
  - apply
  - use: tested
  - plan: {name: replan}
known_bugs:
  - provider: hashicorp/helm
    version: "3.0.0"
    step: replan
    check: succeeds
    message: unsupported type json.Delim
