description: manifest_decode accepts a null value.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/2461]
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.28.0", engine_version: ">=1.8.0"}
hcl: |
  output "kind" {
    value = provider::kubernetes::manifest_decode("{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: null}").kind
  }
steps:
  - apply: {name: decode}
  - assert: {outputs: {kind: ConfigMap}}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.28.0"
    step: decode
    check: succeeds
    message: unexpected type
