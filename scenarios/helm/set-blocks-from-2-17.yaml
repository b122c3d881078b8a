description: A release whose set blocks become a list in 3.x is upgraded in place.
tags: [basic, helm, upgrade]
requires: {provider: hashicorp/helm, version: ">=3.0.0"}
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
    set {
      name  = "colour"
      value = "teal"
    }
  }
steps:
  - use: 2.17.0
  - apply
  - use: tested
  - configure:
      hcl: |
        resource "helm_release" "tiny" {
          name      = "tiny"
          namespace = var.namespace
          chart     = "./chart"
          set       = [{ name = "colour", value = "amber" }]
        }
  - apply: {name: change, expect: update}
