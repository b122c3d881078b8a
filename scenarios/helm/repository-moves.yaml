description: A release follows its chart from a repository to a registry.
links: [https://github.com/hashicorp/terraform-provider-helm/issues/879]
tags: [report, helm, oci, repository]
requires: {provider: hashicorp/helm}
charts: [old]
files:
  old/Chart.yaml: |
    apiVersion: v2
    name: tiny
    version: 1.0.0
  old/templates/configmap.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: tiny}
    data: {chart: "{{ .Chart.Version }}"}
  new/Chart.yaml: |
    apiVersion: v2
    name: tiny
    version: 1.0.1
  new/templates/configmap.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: tiny}
    data: {chart: "{{ .Chart.Version }}"}
hcl: |
  resource "helm_release" "tiny" {
    name       = "tiny"
    namespace  = var.namespace
    chart      = "tiny"
    repository = var.chart_repository
    version    = "1.0.0"
  }
steps:
  - apply
  - configure:
      charts: [new]
      hcl: |
        resource "helm_release" "tiny" {
          name       = "tiny"
          namespace  = var.namespace
          chart      = "tiny"
          repository = var.oci_repository
          version    = "1.0.1"
        }
  - apply: {name: upgrade, expect: update}
  - assert: {object: {apiVersion: v1, kind: ConfigMap, name: tiny}, has: {data: {chart: 1.0.1}}}
