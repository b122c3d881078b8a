description: A chart whose tag starts with a v can be installed from a registry.
links: [https://github.com/hashicorp/terraform-provider-helm/issues/1740]
tags: [report, helm, oci]
requires: {provider: hashicorp/helm}
charts: [chart]
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: tiny
    version: v1.0.0
  chart/templates/configmap.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: tiny}
    data: {chart: "{{ .Chart.Version }}"}
hcl: |
  resource "helm_release" "tiny" {
    name       = "tiny"
    namespace  = var.namespace
    chart      = "tiny"
    repository = var.oci_repository
    version    = "v1.0.0"
  }
steps:
  - apply: {name: install}
  - assert: {object: {apiVersion: v1, kind: ConfigMap, name: tiny}, has: {data: {chart: v1.0.0}}}
