# One output becomes null, and one changes its type.
arguments: . --from hashicorp/helm@2.17.0 --to hashicorp/helm@3.1.2
answer: not-safe
risks: [output-changed, output-changed]
says:
  - "\"default\" → null"
  - "a list → an object"
