# verdict: pass
description: A chart can be a folder beside the scenario.
requires: {provider: hashicorp/helm}
charts: [../../charts/tiny]
hcl: |
  resource "helm_release" "tiny" {
    name       = "tiny"
    namespace  = var.namespace
    repository = var.chart_repository
    chart      = "tiny"
  }
steps:
  - apply
  - assert: {object: {apiVersion: v1, kind: ConfigMap, name: tiny}, has: {data: {colour: green}}}
