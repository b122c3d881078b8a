# verdict: pass
description: What a webhook adds is no fault of an update, also when the webhook comes late or has gone.
provider_config: ignore_annotations = ["mesh/.*"]
hcl: |
  resource "kubernetes_config_map_v1" "settings" {
    metadata {
      name      = "settings"
      namespace = var.namespace
    }
    data = { colour = "green" }
  }
steps:
  - apply
  - webhook: {kind: ConfigMap, patch: [{op: add, path: /metadata/annotations/mesh~1status, value: injected}]}
  - apply: {expect: no-op}
  - edit: {kubernetes_config_map_v1.settings: [{op: replace, path: /data, value: {colour: red}}]}
  - apply
  - assert: {object: kubernetes_config_map_v1.settings, has: {metadata: {annotations: {mesh/status: injected}}}}
  - webhook: {kind: ConfigMap, off: true}
  - edit: {kubernetes_config_map_v1.settings: [{op: replace, path: /data, value: {colour: blue}}]}
  - apply
