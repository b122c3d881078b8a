description: A ServiceAccount that release 2.8.0 has imported and applied is kept.
requires: {provider: hashicorp/kubernetes, version: ">=2.9.0"}
tags: [workaround]
manifests:
  account:
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: builder}
    secrets: [{name: builder-token}]
    imagePullSecrets: [{name: registry}]
steps:
  - create: account
  - use: 2.8.0
  - import: account
  - apply: {name: adopt, expect: [update, no-op]}
  - use: tested
  - apply: {name: return, expect: [update, no-op]}
