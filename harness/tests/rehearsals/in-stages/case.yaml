# A chart makes the CRD of a manifest, and inputs, a namespace and a Secret are taken for granted.
arguments: stacks/prod --from 2.38.0 --to 3.1.0
answer: safe
says:
  - "5 of 5 tested"
  - "var.image"
  - "aws_iam_role.app"
  - "secrets/login"
  - "serviceaccounts/migrations"
