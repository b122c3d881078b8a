description: Annotating a ConfigMap under a field manager of its own leaves its data alone.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2726]
tags: [founding, control, configmap, field-manager]
manifests:
  settings:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {colour: green}
requires: {provider: hashicorp/kubernetes, version: ">=2.15.0"}
steps:
  - apply: {name: create}
  - configure:
      hcl: |
        resource "kubernetes_annotations" "owner" {
          api_version = "v1"
          kind        = "ConfigMap"
          metadata {
            name      = "settings"
            namespace = var.namespace
          }
          annotations = { owner = "platform" }
          depends_on  = [kubernetes_manifest.settings]

          field_manager = "annotator"
        }
  - apply: {name: annotate}
  - assert: {object: settings, has: {metadata: {annotations: {owner: platform}}}}
