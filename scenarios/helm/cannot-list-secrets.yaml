description: A user who may not read a release's Secrets gets an error, and no plan to create it again.
links: [https://github.com/hashicorp/terraform-provider-helm/issues/1716]
tags: [report, helm, user]
requires: {provider: hashicorp/helm}
skip_checks: [destroys]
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
  - apply
  - user:
      rules: [{apiGroups: [""], resources: [configmaps], verbs: [get, list]}]
  - plan: {name: replan, error: forbidden}
known_bugs:
  - provider: hashicorp/helm
    version: ">=3.0.0"
    step: replan
    check: expectation
