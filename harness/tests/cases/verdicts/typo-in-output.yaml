# verdict: error
description: A block that belongs to the engine has a misspelt argument.
hcl: output "a" { valeu = 1 }
steps: [plan]
