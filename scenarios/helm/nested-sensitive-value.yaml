description: A nested sensitive value reaches the cluster as it is.
links: [https://github.com/hashicorp/terraform-provider-helm/pull/1644]
tags: [report, helm]
requires: {provider: hashicorp/helm, version: ">=3.0.0"}
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: tiny
    version: 1.0.0
  chart/templates/object.yaml: |
    apiVersion: v1
    kind: Secret
    metadata: {name: tiny}
    stringData: {phrase: "{{ .Values.login.phrase }}"}
hcl: |
  resource "helm_release" "tiny" {
    name          = "tiny"
    namespace     = var.namespace
    chart         = "./chart"
    set_sensitive = [{ name = "login.phrase", value = "walnut-lantern" }]
  }
steps:
  - apply: {name: create}
  - assert:
      name: sent
      object: {apiVersion: v1, kind: Secret, name: tiny}
      has: {data: {phrase: d2FsbnV0LWxhbnRlcm4=}}
known_bugs:
  - provider: hashicorp/helm
    version: "3.0.0..3.0.1"
    step: sent
    check: expectation
    message: [data.phrase, config.login.phrase]
