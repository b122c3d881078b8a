# verdict: error
description: An expression fails with no provider involved.
hcl: output "a" { value = tonumber("x") }
steps: [plan]
