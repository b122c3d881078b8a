description: A release that has gone since the last refresh can be destroyed.
links:
  - https://github.com/hashicorp/terraform-provider-helm/pull/1487
  - https://github.com/hashicorp/terraform-provider-helm/pull/1501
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
  }
steps:
  - apply
  - delete: {apiVersion: v1, kind: ConfigMap, name: tiny}
  - delete: {apiVersion: v1, kind: Secret, name: sh.helm.release.v1.tiny.v1}
  - apply: {name: remove, destroy: true, refresh: false}
known_bugs:
  - provider: hashicorp/helm
    version: "2.8.0..2.15.0"
    step: remove
    check: succeeds
    message: not found
  - provider: hashicorp/helm
    version: "2.16.0"
    step: remove
    check: succeeds
    message: nil pointer
