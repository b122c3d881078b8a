# A resource of another provider reads an attribute that the new release lacks.
arguments: . --from hashicorp/helm@2.17.0 --to hashicorp/helm@3.1.2
answer: not-safe
risks: [refused]
says:
  - "aws_ssm_parameter.revision (main.tf:8)"
  - "helm_release.shop.metadata[0].revision fails"
