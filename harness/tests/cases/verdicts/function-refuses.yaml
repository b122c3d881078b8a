# verdict: fail 1 succeeds
description: An error from a provider's function is the provider's.
hcl: |
  output "kind" {
    value = provider::kubernetes::manifest_decode(lower("{kind: a}"))
  }
steps: [plan]
