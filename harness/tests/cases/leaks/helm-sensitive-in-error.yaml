# verdict: fail 1 succeeds
# says: <secret>
description: helm set_sensitive that the server refuses and quotes.
requires: {provider: hashicorp/helm}
files:
  chart/Chart.yaml: "{apiVersion: v2, name: tiny, version: 1.0.0}"
  chart/templates/s.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: tiny, labels: {p: "{{ .Values.password }}"}}
hcl: |
  resource "helm_release" "tiny" {
    name          = "tiny"
    namespace     = var.namespace
    chart         = "./chart"
    set_sensitive = [{ name = "password", value = "LEAK20 helm!" }]
  }
steps: [apply]
