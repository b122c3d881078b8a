# verdict: pass
description: A chart depends on its revision, and on what it finds in the cluster.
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
      {{- $old := lookup "v1" "ConfigMap" .Release.Namespace "app" }}
      first: {{ if $old }}{{ $old.data.first }}{{ else }}{{ .Values.colour }}{{ end }}
    {{- if .Release.IsUpgrade }}
      upgraded: "yes"
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: later}}
    {{- end }}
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
