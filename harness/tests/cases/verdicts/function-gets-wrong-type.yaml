# verdict: error
description: The engine refuses a list where a provider's function takes a text.
hcl: |
  output "kind" {
    value = provider::kubernetes::manifest_decode([])
  }
steps: [plan]
