# Failed `live` on hashicorp/kubernetes@3.1.0 under tofu@1.11.5.
description: A second resource can write to this ConfigMap.
tags:
- found
manifests:
  configmap:
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: settings
    data:
      colour: green
steps:
- apply:
    name: create
- configure:
    hcl: |
      resource "kubernetes_annotations" "second" {
        api_version = kubernetes_manifest.configmap.manifest.apiVersion
        kind        = kubernetes_manifest.configmap.manifest.kind
        metadata {
          name      = kubernetes_manifest.configmap.manifest.metadata.name
          namespace = try(kubernetes_manifest.configmap.manifest.metadata.namespace, null)
        }
        annotations = { "example.com/owner" = "platform" }
      }
- apply:
    name: change
