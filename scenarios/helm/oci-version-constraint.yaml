description: A chart in a registry can be installed by a version constraint.
links: [https://github.com/hashicorp/terraform-provider-helm/issues/1662]
tags: [report, helm, oci]
requires: {provider: hashicorp/helm}
charts: [old, new]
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
    repository = var.oci_repository
    version    = "~1.0.0"
  }
steps:
  - apply: {name: install}
  - assert: {object: {apiVersion: v1, kind: ConfigMap, name: tiny}, has: {data: {chart: 1.0.1}}}
known_bugs:
  - provider: hashicorp/helm
    version: ">=3.0.0"
    step: install
    check: succeeds
    message: Planned version is different from configured version
  - provider: hashicorp/helm
    version: "2.8.0..2.15.0"
    step: install
    check: converges
    message: [metadata, version]
