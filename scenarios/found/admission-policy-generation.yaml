description: A generation in a ValidatingAdmissionPolicy is refused or kept, and gives no inconsistent result.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=3.0.0"}
hcl: |
  resource "kubernetes_validating_admission_policy_v1" "example" {
    metadata = {
      name = "example-${var.namespace}"
      generation = 2
    }
    spec = {
      failure_policy = "Ignore"
      match_constraints = {
        resource_rules = [
          {
            api_versions = ["v1"]
            api_groups = ["alpha.invalid"]
            operations = ["CREATE"]
            resources = ["alpha"]
          },
        ]
      }
      validations = [
        {
          expression = "true"
          message = "alpha"
        },
      ]
      audit_annotations = [
        {
          key = "alpha"
          value_expression = "'alpha'"
        },
      ]
    }
  }
steps:
  - apply: {name: create, may_error: Read-Only}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=3.0.0"
    step: create
    check: succeeds
    message: inconsistent result after apply
