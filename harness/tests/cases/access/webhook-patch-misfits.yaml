# verdict: error
# says: the webhook's patch does not fit ConfigMap settings
description: A patch that cannot be applied is the scenario's mistake.
hcl: |
  resource "kubernetes_config_map_v1" "settings" {
    metadata {
      name      = "settings"
      namespace = var.namespace
    }
    data = { colour = "green" }
  }
steps:
  - webhook: {kind: ConfigMap, patch: [{op: replace, path: /spec/replicas, value: 2}]}
  - apply
