description: A manifest whose kind changes replaces its object.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/1593]
tags: [report]
manifests:
  notes:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: notes}
steps:
  - apply
  - edit:
      notes: [{op: replace, path: /kind, value: Secret}]
  - apply: {name: change, expect: replace}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.6.0..2.8.0"
    step: change
    check: expectation
