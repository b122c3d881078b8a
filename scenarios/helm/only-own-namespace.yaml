description: A user with rights in only the release's namespace can install it.
links: [https://github.com/hashicorp/terraform-provider-helm/issues/470]
tags: [report, helm, user]
requires: {provider: hashicorp/helm}
user:
  rules: [{apiGroups: [""], resources: [configmaps, secrets], verbs: ["*"]}]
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
  - apply: {name: install}
