# The upgrade runs a hook, which makes a new password.
arguments: . --from hashicorp/helm@2.17.0 --to hashicorp/helm@3.1.2
answer: not-safe
risks: [changed]
says:
  - "helm_release.app (main.tf:1): would be changed"
  - "data.password: <secret> → <secret>"
  - "would run its hooks"
  - "would make a new revision"
