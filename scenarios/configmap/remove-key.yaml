description: A key that leaves the manifest leaves the object.
tags: [basic, configmap, removal]
manifests:
  settings:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {colour: green, size: large}
steps:
  - apply: {name: create, expect: create}
  - edit:
      settings: [{op: remove, path: /data/size}]
  - apply: {name: change, expect: update}
