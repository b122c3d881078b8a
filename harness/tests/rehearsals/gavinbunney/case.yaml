# The engine changes, and a fork stands in for a provider that does not move.
arguments: . --from terraform --to tofu
answer: safe
says:
  - "terraform@1.15.5 → tofu@1.11.5"
  - "21 of 21 tested"
  - "alekc/kubectl@2.1.3 ran in place of gavinbunney/kubectl"
