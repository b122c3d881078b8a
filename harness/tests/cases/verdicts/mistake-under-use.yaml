# verdict: error
description: The scenario's own mistake shows while another release is at work.
hcl: |
  output "x" { value = yamldecode("\n") }
steps: [{use: 2.38.0}, apply, {use: tested}, plan]
