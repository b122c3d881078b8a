description: State that release 2.8.0 wrote can be read.
links: [https://github.com/hashicorp/terraform-provider-helm/issues/1870]
tags: [report, helm, upgrade]
requires: {provider: hashicorp/helm, version: ">=2.8.0"}
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: tiny
    version: 1.0.0
  chart/templates/configmap.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: tiny}
    data: {chart: "{{ .Chart.Version }}"}
hcl: |
  resource "helm_release" "tiny" {
    name      = "tiny"
    namespace = var.namespace
    chart     = "./chart"
  }
steps:
  - use: 2.8.0
  - apply
  - use: tested
  - plan: {name: replan}
known_bugs:
  - provider: hashicorp/helm
    version: ">=3.0.0"
    step: replan
    check: succeeds
    message: Unable to Upgrade Resource State
