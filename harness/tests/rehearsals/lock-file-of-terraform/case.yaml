# The lock file gives the engine and the old release.
arguments: .
answer: safe
says:
  - "2.36.0 → 3.1.0"
  - "terraform@"
  - "The old release cannot read the state"
