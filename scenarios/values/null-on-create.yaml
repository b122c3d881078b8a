description: A map with a null value is created without that key.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2447]
tags: [report, values]
crds: [lab/sign.yaml]
manifests:
  sign:
    apiVersion: lab.test/v1
    kind: Sign
    metadata: {name: main}
    spec: {rows: [{tags: {keep: "1", drop: null}}]}
steps:
  - apply: {name: create, expect: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: create
    check: succeeds
    message: 'element "drop" has vanished'
  - provider: hashicorp/kubernetes
    version: "2.6.0..2.6.1"
    step: create
    check: succeeds
    message: 'panic: ElementKeyString("drop")'
