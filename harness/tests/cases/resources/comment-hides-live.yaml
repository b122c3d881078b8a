# verdict: fail 3 live
description: An edit to a local chart's template reaches the cluster.
links:
  - https://github.com/hashicorp/terraform-provider-helm/issues/515
  - https://github.com/hashicorp/terraform-provider-helm/issues/346
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: notes
    version: 1.0.0
  chart/values.yaml: |
    # Raise this if the DNS lookup is slow.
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
  }
steps:
  - apply
  - configure:
      files:
        chart/templates/objects.yaml: |
          apiVersion: v1
          kind: ConfigMap
          metadata: {name: notes}
          data:
            colour: amber
  - apply
