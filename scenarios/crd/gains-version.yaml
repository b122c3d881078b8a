description: An object can still be updated after its CRD gains a new storage version.
tags: [basic, crd]
crds: [lab/valve-beta.yaml]
manifests:
  valve:
    apiVersion: lab.test/v1beta1
    kind: Valve
    metadata: {name: main}
    spec: {size: 1}
steps:
  - apply: {name: create, expect: create}
  - crds: [lab/valve-stable.yaml]
  - edit:
      valve: [{op: replace, path: /spec/size, value: 2}]
  - apply: {name: change, expect: update}
