description: A container's variables can change places once an apply has followed the import.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2639]
tags: [founding, control, deployment, import]
# An older API server ignores an apply that only reorders a keyed list, whichever client sends it.
requires: {kubernetes: ">=1.29"}
manifests:
  worker:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: worker}
    spec:
      selector: {matchLabels: {role: worker}}
      template:
        metadata: {labels: {role: worker}}
        spec:
          containers:
            - name: main
              image: example.invalid/worker:1
              env:
                - {name: TOKEN, valueFrom: {secretKeyRef: {name: worker, key: token}}}
                - {name: MODE, value: quiet}
steps:
  - apply
  - forget: worker
  - import: worker
  - apply: {name: adopt}
  - edit:
      worker: [{op: move, from: /spec/template/spec/containers/0/env/1, path: /spec/template/spec/containers/0/env/0}]
  - apply: {name: reorder, expect: update}
  - assert:
      object: worker
      has: {spec: {template: {spec: {containers: [{env: [{name: MODE}, {name: TOKEN}]}]}}}}
known_bugs:
  # These releases replace every imported object.
  - provider: hashicorp/kubernetes
    version: "2.9.0..2.11.0"
    step: adopt
    check: in-place
    links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1712]
    workaround: Import and apply once with release 2.8.0, and then go back to your release.
    workaround_scenario: serviceaccount/import-workaround
