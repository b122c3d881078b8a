description: An edit to a local chart's template reaches the cluster.
links: [https://github.com/hashicorp/terraform-provider-helm/issues/515]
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
    values    = ["colour: teal"]
  }
steps:
  - apply
  - configure:
      files:
        chart/templates/object.yaml: |
          apiVersion: v1
          kind: ConfigMap
          metadata: {name: tiny}
          data: {colour: amber}
  - apply: {name: change}
known_bugs:
  - provider: hashicorp/helm
    version: ">=2.8.0"
    step: change
    check: live
    message: data.colour
    workaround: Put a checksum of the chart's files into values, so that each edit changes the release.
    workaround_scenario: helm/template-edit-workaround
