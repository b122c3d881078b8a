description: A changed string in a free-form object is an update in place.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1841
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1928
  - https://github.com/hashicorp/terraform-provider-kubernetes/pull/2437
tags: [report, smoke, free-form]
crds: [lab/panel.yaml]
manifests:
  panel:
    apiVersion: lab.test/v1
    kind: Panel
    metadata: {name: main}
    spec: {settings: {mode: slow}}
steps:
  - apply: {name: create, expect: create}
  - edit:
      panel: [{op: replace, path: /spec/settings/mode, value: fast}]
  - apply: {name: change, expect: update}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.11.0..2.32.0"
    step: change
    check: in-place
