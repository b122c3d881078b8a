# The upgrade works, and the first change after it does not.
arguments: . --from hashicorp/helm@2.17.0 --to hashicorp/helm@3.1.2
answer: review
says:
  - "the next change would fail"
  # Other known bugs have the same error. This one is the last of those that were seen.
  - "The move brings, as seen above:\n    helm/"
  - "helm/unknown-version breaks this: A version can be a value that is known only after the apply.\n  The move brings:"
