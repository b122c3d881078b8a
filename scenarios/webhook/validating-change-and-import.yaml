description: A validating webhook can be changed in place and imported.
tags: [basic, import]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
# The rule matches no kind that exists, so the server never calls the webhook.
hcl: |
  resource "kubernetes_validating_webhook_configuration_v1" "gate" {
    metadata {
      name = "gate-${var.namespace}"
    }
    webhook {
      name                      = "gate.example.invalid"
      admission_review_versions = ["v1"]
      side_effects              = "None"
      timeout_seconds           = 5
      client_config {
        service {
          name      = "gate"
          namespace = var.namespace
        }
      }
      rule {
        api_groups   = ["example.invalid"]
        api_versions = ["v1"]
        operations   = ["CREATE"]
        resources    = ["parcels"]
      }
    }
  }
steps:
  - apply
  - edit:
      kubernetes_validating_webhook_configuration_v1.gate: [{op: replace, path: /webhook/timeout_seconds, value: 8}]
  - apply: {name: change, expect: update}
  - forget: kubernetes_validating_webhook_configuration_v1.gate
  - import: kubernetes_validating_webhook_configuration_v1.gate
  - plan: {name: replan, expect: no-op}
