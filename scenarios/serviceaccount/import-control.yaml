description: A ServiceAccount that the provider created is kept when it changes.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1712]
tags: [founding, control, serviceaccount]
manifests:
  account:
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: builder}
    secrets: [{name: builder-token}]
    imagePullSecrets: [{name: registry}]
steps:
  - apply: {name: create}
  - edit:
      account: [{op: replace, path: /imagePullSecrets/0/name, value: mirror}]
  - apply: {name: change, expect: update}
