description: A sensitive value whose key has an escaped dot is hidden in the metadata.
links:
  - https://github.com/hashicorp/terraform-provider-helm/issues/1788
  - https://github.com/hashicorp/terraform-provider-helm/pull/1789
tags: [report, helm]
requires: {provider: hashicorp/helm, version: ">=3.0.0"}
checks: [secrets]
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
    name          = "tiny"
    namespace     = var.namespace
    chart         = "./chart"
    set_sensitive = [{ name = "login\\.phrase", value = "walnut-lantern" }]
  }
steps:
  - apply
  - plan: {name: replan}
known_bugs:
  - provider: hashicorp/helm
    version: ">=3.0.0"
    step: replan
    check: secrets
    message: metadata.values
