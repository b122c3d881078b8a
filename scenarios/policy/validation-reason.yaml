description: A validation's reason reaches a ValidatingAdmissionPolicy.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_validating_admission_policy_v1" "rules" {
    metadata = { name = "rules-${var.namespace}" }
    spec = {
      failure_policy = "Ignore"
      match_constraints = {
        resource_rules = [
          { api_groups = ["example.invalid"], api_versions = ["v1"], operations = ["CREATE"], resources = ["things"] },
        ]
      }
      validations       = [{ expression = "true", message = "not allowed", reason = "Forbidden" }]
      audit_annotations = [{ key = "seen", value_expression = "'yes'" }]
    }
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=3.0.0"
    step: create
    check: sends
    message: validations[0].reason
