description: A new name replaces the object, and the old one goes.
tags: [basic, lifecycle, immutable]
manifests:
  settings:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {colour: green}
steps:
  - apply: {name: create, expect: create}
  - edit:
      settings: [{op: replace, path: /metadata/name, value: options}]
  - apply: {name: rename, expect: replace}
  - assert: {object: {apiVersion: v1, kind: ConfigMap, name: settings}, absent: true}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.6.0..2.8.0"
    step: rename
    check: expectation
    message: manifest.metadata.name
