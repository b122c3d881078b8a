description: A map key that is left out of the manifest is removed from the object.
tags: [workaround]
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
      sign: [{op: remove, path: /spec/rows/0/tags/drop}]
  - apply: {name: change, expect: update}
