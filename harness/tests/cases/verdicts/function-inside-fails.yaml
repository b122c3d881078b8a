# verdict: error
description: The engine's own function fails inside the call of a provider's.
hcl: |
  output "kind" {
    value = provider::kubernetes::manifest_decode(file("absent.yaml"))
  }
steps: [plan]
