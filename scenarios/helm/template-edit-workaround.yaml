description: An edit to a local chart's template reaches the cluster when a value holds the checksum of the templates.
tags: [workaround]
requires: {provider: hashicorp/helm}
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
    values    = [
      "colour: teal",
      yamlencode({ checksum = sha1(join("", [for name in fileset("chart", "**") : filesha1("chart/${name}")])) }),
    ]
  }
steps:
  - apply
  - configure:
      files:
        chart/templates/object.yaml: |
          apiVersion: v1
          kind: ConfigMap
          metadata: {name: tiny}
          data: {colour: amber}
  - apply: {name: change}
