description: After an upgrade whose pods never started, the next plan tries again.
links:
  - https://github.com/hashicorp/terraform-provider-helm/issues/472
  - https://github.com/hashicorp/terraform-provider-helm/issues/159
tags: [report, helm, wait]
requires: {provider: hashicorp/helm}
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: tiny
    version: 1.0.0
  chart/templates/deployment.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: tiny}
    spec:
      selector: {matchLabels: {role: tiny}}
      template:
        metadata: {labels: {role: tiny}, annotations: {colour: "{{ .Values.colour }}"}}
        spec: {containers: [{name: main, image: "registry.k8s.io/pause:3.10"}]}
hcl: |
  resource "helm_release" "tiny" {
    name      = "tiny"
    namespace = var.namespace
    chart     = "./chart"
    values    = ["colour: green"]
  }
steps:
  - apply
  - simulate: {pods: never}
  - edit:
      helm_release.tiny:
        - {op: replace, path: /values, value: ["colour: red"]}
        - {op: add, path: /timeout, value: 3}
  - apply: {name: upgrade, may_fail: true}
  - plan: {name: replan, expect: update}
