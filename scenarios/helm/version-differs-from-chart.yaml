description: A version that differs from the local chart's is refused, or leaves an empty plan.
links: [https://github.com/hashicorp/terraform-provider-helm/issues/1157]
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
    name      = "tiny"
    namespace = var.namespace
    chart     = "./chart"
    version   = "2.0.0"
  }
steps:
  - apply: {name: create, may_error: Planned version is different}
known_bugs:
  - provider: hashicorp/helm
    version: "2.10.0..2.10.1"
    step: create
    check: converges
