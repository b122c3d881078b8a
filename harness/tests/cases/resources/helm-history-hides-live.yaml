# verdict: fail 5 live
# says: data.colour is "blue"
description: The revision explains its own field, and no other.
requires: {provider: hashicorp/helm}
files:
  chart/Chart.yaml: "{apiVersion: v2, name: app, version: 1.0.0}"
  chart/templates/objects.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: app}
    data:
      colour: {{ .Values.colour }}
      revision: "{{ .Release.Revision }}"
hcl: |
  resource "helm_release" "app" {
    name      = "app"
    namespace = var.namespace
    chart     = "./chart"
    values    = ["colour: red"]
  }
steps:
  - apply
  - edit: {helm_release.app: [{op: replace, path: /values, value: ["colour: blue"]}]}
  - apply
  - configure:
      files:
        chart/templates/objects.yaml: |
          apiVersion: v1
          kind: ConfigMap
          metadata: {name: app}
          data: {colour: amber, revision: "{{ .Release.Revision }}"}
  - apply
