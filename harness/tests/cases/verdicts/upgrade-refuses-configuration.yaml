# verdict: fail 4 succeeds
description: The tested release refuses what an older one applied.
requires: {provider: hashicorp/helm}
files:
  chart/Chart.yaml: "{apiVersion: v2, name: notes, version: 1.0.0}"
hcl: |
  resource "helm_release" "notes" {
    name      = "notes"
    namespace = var.namespace
    chart     = "./chart"
    set {
      name  = "colour"
      value = "teal"
    }
  }
steps: [{use: 2.17.0}, apply, {use: tested}, plan]
