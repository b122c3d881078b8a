# verdict: error
# says: the harness refused the provider's credentials
description: The recorder's own refusal is not the provider's fault.
provider_config: token = "from-elsewhere"
hcl: |
  resource "kubernetes_config_map_v1" "settings" {
    metadata {
      name      = "settings"
      namespace = var.namespace
    }
    data = { colour = "green" }
  }
steps: [apply]
