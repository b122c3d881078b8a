# verdict: fail 3 succeeds
# says: "b" already exists
description: Two resources fail, and only one is a known bug.
known_bugs: [{provider: hashicorp/kubernetes, version: ">=3.0.0", step: 3, check: succeeds, message: '"a" already exists'}]
hcl: |
  resource "kubernetes_config_map_v1" "a" {
    metadata {
      name      = "a"
      namespace = var.namespace
    }
  }
  resource "kubernetes_config_map_v1" "b" {
    metadata {
      name      = "b"
      namespace = var.namespace
    }
  }
steps:
  - create: {object: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}}
  - create: {object: {apiVersion: v1, kind: ConfigMap, metadata: {name: b}}}
  - apply
