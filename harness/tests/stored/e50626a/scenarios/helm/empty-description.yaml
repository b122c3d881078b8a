description: A release can have an empty description.
links: [https://github.com/hashicorp/terraform-provider-helm/issues/1695]
tags: [report, helm]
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
    description = ""
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/helm
    version: ">=3.0.0"
    step: create
    check: succeeds
    message: .description
