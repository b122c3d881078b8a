description: A Secret can be created from stringData, which the server never returns.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1684
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2184
tags: [report, secret]
manifests:
  secret:
    apiVersion: v1
    kind: Secret
    metadata: {name: word}
    stringData: {word: placeholder}
steps:
  - apply: {name: create, expect: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.6.0"
    step: create
    check: succeeds
    message: .object.stringData
