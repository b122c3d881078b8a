description: A blank item in set_list does not crash the provider.
links: [https://github.com/hashicorp/terraform-provider-helm/pull/1231]
tags: [report, helm, crash]
requires: {provider: hashicorp/helm, version: "2.10.0..2.17.0"}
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
    set_list {
      name  = "sizes"
      value = [""]
    }
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/helm
    version: "2.10.0..2.10.1"
    step: create
    check: succeeds
    message: interface conversion
