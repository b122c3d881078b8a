description: A release whose install timed out stays in state, so that the next apply can replace it.
links: [https://github.com/hashicorp/terraform-provider-helm/issues/1669]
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
        metadata: {labels: {role: tiny}}
        spec: {containers: [{name: main, image: "example.invalid/tiny:1"}]}
hcl: |
  resource "helm_release" "tiny" {
    name      = "tiny"
    namespace = var.namespace
    chart     = "./chart"
    timeout   = 3
  }
steps:
  - simulate: {pods: never}
  - apply: {name: install, may_fail: true}
  - configure:
      hcl: |
        resource "helm_release" "tiny" {
          name      = "tiny"
          namespace = var.namespace
          chart     = "./chart"
          wait      = false
        }
  - apply: {name: retry, expect: replace}
known_bugs:
  - provider: hashicorp/helm
    version: ">=3.0.0"
    step: retry
    check: succeeds
    message: cannot re-use a name that is still in use
