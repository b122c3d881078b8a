# verdict: fail 2 expectation
# says: o.n is
description: A sensitive output with a failing assert.
hcl: |
  output "o" {
    value     = { a = "LEAK15-output", n = 98761616 }
    sensitive = true
  }
steps:
  - apply
  - assert: {outputs: {o: {a: LEAK17-wanted, n: 1}}}
