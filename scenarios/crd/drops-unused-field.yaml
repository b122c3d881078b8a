description: An object needs no change when its CRD drops a field that it never set.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1701
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1702
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2126
tags: [report, crd]
crds: [lab/crate-with-legacy.yaml]
manifests:
  crate:
    apiVersion: lab.test/v1
    kind: Crate
    metadata: {name: main}
    spec: {size: 1}
steps:
  - apply: {name: create, expect: create}
  - crds: [lab/crate-without-legacy.yaml]
  - plan: {name: replan, expect: no-op}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.8.0..2.12.1"
    step: replan
    check: succeeds
    message: Failed to morph manifest to OAPI type
