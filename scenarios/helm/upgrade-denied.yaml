description: After an upgrade that a webhook refused, the next apply makes the change.
links:
  - https://github.com/hashicorp/terraform-provider-helm/issues/558
  - https://github.com/hashicorp/terraform-provider-helm/issues/266
tags: [report, helm, webhook]
requires: {provider: hashicorp/helm}
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: tiny
    version: 1.0.0
  chart/templates/configmap.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: tiny}
    data: {colour: "{{ .Values.colour }}"}
hcl: |
  resource "helm_release" "tiny" {
    name      = "tiny"
    namespace = var.namespace
    chart     = "./chart"
    values    = ["colour: green"]
  }
steps:
  - apply
  - webhook: {kind: ConfigMap, deny: changes are frozen}
  - edit: {helm_release.tiny: [{op: replace, path: /values, value: ["colour: red"]}]}
  - apply: {name: upgrade, error: changes are frozen}
  - webhook: {off: true}
  - apply: {name: retry, expect: update}
  - assert: {object: {apiVersion: v1, kind: ConfigMap, name: tiny}, has: {data: {colour: red}}}
