# verdict: fail 3 repairs
# says: data.colour is "pink"
description: A release's object that someone edits by hand is put back.
links:
  - https://github.com/hashicorp/terraform-provider-helm/issues/1297
checks: [repairs]
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: notes
    version: 1.0.0
  chart/values.yaml: |
    colour: grey
  chart/templates/objects.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: notes}
    data:
      colour: {{ .Values.colour | quote }}
requires:
  provider: hashicorp/helm
hcl: |
  resource "helm_release" "notes" {
    name = "notes"
    namespace = var.namespace
    chart = "./chart"
    values = [yamlencode({ colour = "teal" })]
  }
steps:
  - apply
  - patch:
      object:
        apiVersion: v1
        kind: ConfigMap
        name: notes
      merge:
        data:
          colour: pink
  - apply
