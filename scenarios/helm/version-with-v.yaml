description: Version 1.0.0 of a chart that calls itself v1.0.0 leaves an empty plan.
links: [https://github.com/hashicorp/terraform-provider-helm/issues/1150]
tags: [report, helm]
requires: {provider: hashicorp/helm}
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: tiny
    version: v1.0.0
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
    version   = "1.0.0"
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/helm
    version: "2.10.0"
    step: create
    check: converges
