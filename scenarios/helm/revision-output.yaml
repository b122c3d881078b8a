description: An output that reads a release's revision is current after an upgrade.
links:
  - https://github.com/hashicorp/terraform-provider-helm/issues/1099
  - https://github.com/hashicorp/terraform-provider-helm/pull/1097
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
# metadata is a list in 2.x and an object in 3.x.
hcl: |
  resource "helm_release" "tiny" {
    name      = "tiny"
    namespace = var.namespace
    chart     = "./chart"
    values    = ["colour: teal"]
  }
  output "revision" {
    value = flatten([helm_release.tiny.metadata])[0].revision
  }
steps:
  - apply
  - edit:
      helm_release.tiny: [{op: replace, path: /values/0, value: "colour: amber"}]
  - apply: {name: change, expect: update}
  - assert: {name: current, outputs: {revision: 2}}
known_bugs:
  - provider: hashicorp/helm
    version: "2.8.0..2.9.0"
    step: current
    check: expectation
    message: revision
