# verdict: fail 3 secrets
# says: metadata.values
description: A sensitive variable in values is not shown when the release is updated.
links:
  - https://github.com/hashicorp/terraform-provider-helm/issues/1287
checks: [secrets]
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: notes
    version: 1.0.0
  chart/values.yaml: |
    colour: grey
  chart/templates/objects.yaml: |
    apiVersion: v1
    kind: Secret
    metadata: {name: login}
    stringData:
      phrase: {{ .Values.login.phrase | quote }}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: notes}
    data:
      colour: {{ .Values.colour | quote }}
requires:
  provider: hashicorp/helm
hcl: |
  variable "phrase" {
    default = "walnut-lantern"
    sensitive = true
  }
  resource "helm_release" "notes" {
    name = "notes"
    namespace = var.namespace
    chart = "./chart"
    values = [yamlencode({ colour = "teal", login = { phrase = var.phrase } })]
  }
steps:
  - apply
  - configure:
      hcl: |
        variable "phrase" {
          default = "walnut-lantern"
          sensitive = true
        }
        resource "helm_release" "notes" {
          name = "notes"
          namespace = var.namespace
          chart = "./chart"
          values = [yamlencode({ colour = "amber", login = { phrase = var.phrase } })]
        }
  - apply
