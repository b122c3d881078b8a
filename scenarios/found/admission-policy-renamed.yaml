description: A ValidatingAdmissionPolicy can be renamed.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=3.0.0"}
hcl: |
  resource "kubernetes_validating_admission_policy_v1" "example" {
    metadata = {
      name = "example-${var.namespace}"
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
  - apply: {name: create, skip_checks: [converges]}
  - edit:
      kubernetes_validating_admission_policy_v1.example:
        - {op: replace, path: /metadata/name, value: 'example-${var.namespace}-b'}
  - apply: {name: change, expect: [update, replace]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=3.0.0"
    step: change
    check: succeeds
    message: not found
