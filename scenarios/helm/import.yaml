description: An imported release can be planned, and is not replaced.
links:
  - https://github.com/hashicorp/terraform-provider-helm/issues/1641
  - https://github.com/hashicorp/terraform-provider-helm/pull/1648
tags: [report, helm, import]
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
  - forget: helm_release.tiny
  - import: helm_release.tiny
  - apply: {name: adopt}
known_bugs:
  - provider: hashicorp/helm
    version: "3.0.0..3.0.1"
    step: adopt
    check: succeeds
    message: .description
