# verdict: unsupported
# says: hashicorp/kubernetes@2.18.1, which is not under test
description: A provider that is not under test crashes.
requires: {provider: hashicorp/helm}
providers: {hashicorp/kubernetes: 2.18.1}
files:
  chart/Chart.yaml: "{apiVersion: v2, name: shop, version: 1.0.0}"
hcl: |
  resource "helm_release" "shop" {
    name      = "shop"
    namespace = var.namespace
    chart     = "./chart"
  }
  resource "kubernetes_manifest" "notes" {
    manifest = {
      apiVersion = "v1"
      kind       = "ConfigMap"
      metadata   = { name = "notes", namespace = var.namespace }
      data       = { colour = tolist(["green"]) }
    }
  }
steps: [apply]
