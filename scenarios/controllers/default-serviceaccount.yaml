description: The default ServiceAccount that the cluster made is kept when it is imported and changed.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1712]
tags: [controllers, serviceaccount, import]
requires: {controllers: true}
manifests:
  account:
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: default}
    imagePullSecrets: [{name: registry}]
steps:
  - import: account
  # Planned apart, because a replacement would wait for ever for the account to stay gone.
  - plan: {name: adopt, expect: update}
  - apply: {saved: true}
  # The account is the cluster's, which would put a deleted one back at once.
  - forget: account
known_bugs:
  - provider: hashicorp/kubernetes
    version: 2.9.0..2.11.0
    step: adopt
    check: in-place
    workaround: Import and apply once with release 2.8.0, and then go back to your release.
    workaround_scenario: serviceaccount/import-workaround
