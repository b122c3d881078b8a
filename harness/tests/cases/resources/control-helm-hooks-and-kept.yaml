# verdict: pass
description: A chart has a hook, a random value, a kept object and a namespace of its own.
requires: {provider: hashicorp/helm}
checks: [clears, repairs]
files:
  chart/Chart.yaml: "{apiVersion: v2, name: app, version: 1.0.0}"
  chart/templates/objects.yaml: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: app}, data: {colour: "{{ .Values.colour }}"}}
    ---
    {apiVersion: v1, kind: Secret, metadata: {name: random}, stringData: {key: "{{ randAlphaNum 16 }}"}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: hook, annotations: {helm.sh/hook: "pre-install,post-upgrade"}}}
    ---
    {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: "{{ .Release.Namespace }}"}}
    {{ if eq .Values.colour "red" }}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: kept, annotations: {helm.sh/resource-policy: keep}}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: dropped}}
    {{ end }}
hcl: |
  resource "helm_release" "app" {
    name             = "app"
    namespace        = "${var.namespace}-app"
    create_namespace = true
    chart            = "./chart"
    set              = [{ name = "colour", value = "red" }]
  }
steps:
  - apply
  - edit: {helm_release.app: [{op: replace, path: /set/0/value, value: blue}]}
  - apply: {expect: update}
