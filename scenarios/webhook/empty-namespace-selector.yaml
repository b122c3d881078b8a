description: A webhook with an empty namespace selector, which selects all, leaves an empty plan.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_validating_webhook_configuration_v1" "rules" {
    metadata { name = "rules-${var.namespace}" }
    webhook {
      name                      = "rules.example.com"
      side_effects              = "None"
      admission_review_versions = ["v1"]
      client_config { url = "https://rules.invalid" }
      namespace_selector {}
      rule {
        api_groups   = ["example.invalid"]
        api_versions = ["v1"]
        operations   = ["CREATE"]
        resources    = ["things"]
      }
    }
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: create
    check: converges
    message: namespace_selector
