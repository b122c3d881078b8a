description: The imported ServiceAccount named default is kept, not replaced.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1712]
tags: [founding, serviceaccount, import]
# Where controllers run, they create this account themselves, and again after each deletion.
requires: {controllers: false}
manifests:
  account:
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: default}
    secrets: [{name: default-token}]
    imagePullSecrets: [{name: registry}]
steps:
  - create: account
  - import: account
  - apply: {name: adopt, expect: [update, no-op]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: 2.9.0..2.11.0
    step: adopt
    check: in-place
    workaround: Import and apply once with release 2.8.0, and then go back to your release.
    workaround_scenario: serviceaccount/import-workaround
