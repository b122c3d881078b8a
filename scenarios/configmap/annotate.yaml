description: Annotating a ConfigMap that a manifest manages leaves its data alone.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2726]
tags: [founding, smoke, configmap, field-manager]
manifests:
  settings:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {colour: green}
requires: {provider: hashicorp/kubernetes, version: ">=2.10.0"}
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
        }
  - apply: {name: annotate}
  - assert: {object: settings, has: {metadata: {annotations: {owner: platform}}}}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.10.0"
    step: annotate
    check: live
    message: data.colour
    workaround: Give each resource that writes to the object a field_manager of its own.
    workaround_scenario: configmap/annotate-control
