# The upgrade works, and the first change after it does not.
arguments: . --from hashicorp/helm@2.17.0 --to hashicorp/helm@3.1.2
answer: review
says:
  - "the next change would fail"
  - "The move brings, as seen above:\n    helm/unknown-version"
