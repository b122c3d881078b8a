description: A map key that becomes null is removed from the object.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2447]
tags: [report, values]
crds: [lab/sign.yaml]
manifests:
  sign:
    apiVersion: lab.test/v1
    kind: Sign
    metadata: {name: main}
    spec: {rows: [{tags: {keep: "1", drop: "2"}}]}
steps:
  - apply: {name: create, expect: create}
  - edit:
      sign: [{op: replace, path: /spec/rows/0/tags/drop, value: null}]
  - apply: {name: change, expect: update}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: change
    check: live
    message: spec.rows[0].tags.drop
    workaround: Leave the key out of the manifest, and do not set it to null.
    workaround_scenario: values/null-removes-key-workaround
  - provider: hashicorp/kubernetes
    version: "2.6.0..2.6.1"
    step: change
    check: succeeds
    message: 'panic: ElementKeyString("drop")'
