description: A release that has a description can be updated.
links: [https://github.com/hashicorp/terraform-provider-helm/pull/1648]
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
    description = "first"
  }
steps:
  - apply: {name: create}
  - configure:
      hcl: |
        resource "helm_release" "tiny" {
          name        = "tiny"
          namespace   = var.namespace
          chart       = "./chart"
          description = "second"
        }
  - apply: {name: change, expect: update}
known_bugs:
  - provider: hashicorp/helm
    version: "3.0.0..3.0.1"
    step: create
    check: succeeds
    message: description
