description: A release's object that someone edits by hand is put back.
links: [https://github.com/hashicorp/terraform-provider-helm/issues/1297]
tags: [report, helm, drift]
requires: {provider: hashicorp/helm}
checks: [repairs]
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
  - patch: {object: {apiVersion: v1, kind: ConfigMap, name: tiny}, merge: {data: {colour: pink}}}
  - apply: {name: repair}
known_bugs:
  - provider: hashicorp/helm
    version: ">=2.8.0"
    step: repair
    check: repairs
    message: data.colour
