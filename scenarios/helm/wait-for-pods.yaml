description: An install does not end while its only pod is not ready.
links: [https://github.com/hashicorp/terraform-provider-helm/issues/672]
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
  }
steps:
  - simulate: {pods: 6s}
  - apply: {name: install}
