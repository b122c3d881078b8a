description: A new version in a local chart's Chart.yaml upgrades the release.
links: [https://github.com/hashicorp/terraform-provider-helm/issues/1664]
tags: [report, helm]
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
    data: {chart: "{{ .Chart.Version }}"}
hcl: |
  resource "helm_release" "tiny" {
    name      = "tiny"
    namespace = var.namespace
    chart     = "./chart"
  }
steps:
  - apply: {name: create, expect: create}
  - configure:
      files:
        chart/Chart.yaml: |
          apiVersion: v2
          name: tiny
          version: 1.1.0
  - apply: {name: upgrade, expect: update}
  - assert: {object: {apiVersion: v1, kind: ConfigMap, name: tiny}, has: {data: {chart: 1.1.0}}}
known_bugs:
  - provider: hashicorp/helm
    version: "3.0.0..3.1.0"
    step: upgrade
    check: succeeds
    message: .metadata.version
