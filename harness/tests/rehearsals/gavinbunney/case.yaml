# A fork stands in for a provider that does not move.
arguments: . --from terraform --to tofu
answer: safe
says:
  - "21 of 21 tested"
  - "alekc/kubectl@2.1.3 ran in place of gavinbunney/kubectl"
