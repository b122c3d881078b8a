# The upgrade works, and the first change after it does not.
arguments: . --from hashicorp/helm@2.17.0 --to hashicorp/helm@3.1.2
answer: review
says:
  - "the next change would fail"
  # Two more known bugs have the same error, and another cause.
  - "The move brings, as seen above:\n    helm/unknown-version breaks this: A version can be a value that is known only after the apply.\n  The move brings:"
