description: A version can be a value that is known only after the apply.
links: [https://github.com/hashicorp/terraform-provider-helm/pull/1667]
tags: [report, helm]
requires: {provider: hashicorp/helm, engine_version: ">=1.4.0"}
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
    version   = terraform_data.chart.output
  }
  resource "terraform_data" "chart" {
    input = "1.0.0"
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/helm
    version: ">=3.0.0"
    step: create
    check: succeeds
    message: Planned version is different
