description: A number with no exact binary form, such as 0.1, reaches the object.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/1661]
tags: [report]
crds: [lab/scale.yaml]
manifests:
  scale:
    apiVersion: lab.test/v1
    kind: Scale
    metadata: {name: kitchen}
    spec: {tolerance: 0.1}
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.6.0..2.10.0"
    step: create
    check: succeeds
    message: inexact float approximation
