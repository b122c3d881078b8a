description: A release stays in state when the server fails to answer a refresh.
links:
  - https://github.com/hashicorp/terraform-provider-helm/issues/1669
  - https://github.com/hashicorp/terraform-provider-helm/pull/1804
tags: [report, helm, fault]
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
  }
steps:
  - apply
  - fault: {on: read, status: 500}
  - plan: {name: replan, expect: no-op, may_error: injected}
known_bugs:
  - provider: hashicorp/helm
    version: ">=3.0.0"
    step: replan
    check: expectation
