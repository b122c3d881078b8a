description: A new version of a repository's chart upgrades the release.
links:
  - https://github.com/hashicorp/terraform-provider-helm/issues/819
  - https://github.com/hashicorp/terraform-provider-helm/issues/21
tags: [report, helm, repository]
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
  - configure: {charts: [old, new]}
  - edit: {helm_release.tiny: [{op: replace, path: /version, value: 1.0.1}]}
  - apply: {name: upgrade, expect: update}
  - assert: {object: {apiVersion: v1, kind: ConfigMap, name: tiny}, has: {data: {chart: 1.0.1}}}
