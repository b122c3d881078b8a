# verdict: fail 4 expectation
# says: set_sensitive[0].value
description: helm set_sensitive, changed, with a failing assert on the state.
requires: {provider: hashicorp/helm}
files:
  chart/Chart.yaml: "{apiVersion: v2, name: tiny, version: 1.0.0}"
  chart/templates/s.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: tiny}
    data: {password: "{{ .Values.password }}"}
  chart/templates/NOTES.txt: "Log in with {{ .Values.password }}"
hcl: |
  resource "helm_release" "tiny" {
    name          = "tiny"
    namespace     = var.namespace
    chart         = "./chart"
    set_sensitive = [{ name = "password", value = "LEAK18-helm-first" }]
  }
steps:
  - apply
  - configure:
      hcl: |
        resource "helm_release" "tiny" {
          name          = "tiny"
          namespace     = var.namespace
          chart         = "./chart"
          set_sensitive = [{ name = "password", value = "LEAK19-helm-second" }]
        }
  - apply
  - assert: {state: helm_release.tiny, has: {set_sensitive: [{value: other}]}}
