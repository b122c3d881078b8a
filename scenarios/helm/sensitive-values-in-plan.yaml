description: A sensitive variable in values is not shown when the release is updated.
links: [https://github.com/hashicorp/terraform-provider-helm/issues/1287]
tags: [report, helm]
requires: {provider: hashicorp/helm}
checks: [secrets]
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
  variable "phrase" {
    default   = "walnut-lantern"
    sensitive = true
  }
  resource "helm_release" "tiny" {
    name        = "tiny"
    namespace   = var.namespace
    chart       = "./chart"
    values      = [yamlencode({ colour = var.phrase })]
    max_history = 3
  }
steps:
  - apply
  - edit:
      helm_release.tiny: [{op: replace, path: /max_history, value: 5}]
  - plan: {name: change}
known_bugs:
  - provider: hashicorp/helm
    version: ">=2.8.0"
    step: change
    check: secrets
    message: metadata
