description: Values that someone changes with helm upgrade are put back.
links: [https://github.com/hashicorp/terraform-provider-helm/issues/372]
tags: [report, helm, drift]
requires: {provider: hashicorp/helm, version: ["2.15.0..2.17.0", ">=3.1.0"]}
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
# by_hand does what helm upgrade would do, and is then dropped from state.
hcl: |
  resource "helm_release" "tiny" {
    name      = "tiny"
    namespace = var.namespace
    chart     = "./chart"
    values    = ["colour: teal"]
  }
  resource "helm_release" "by_hand" {
    name            = "tiny"
    namespace       = var.namespace
    chart           = "./chart"
    values          = ["colour: pink"]
    upgrade_install = true
    depends_on      = [helm_release.tiny]
    count           = 1
  }
steps:
  - apply: {skip_checks: [live, converges]}
  - forget: helm_release.by_hand[0]
  - edit:
      helm_release.by_hand: [{op: replace, path: /count, value: 0}]
  - apply: {name: repair}
known_bugs:
  - provider: hashicorp/helm
    version: ">=2.15.0"
    step: repair
    check: live
    message: data.colour
