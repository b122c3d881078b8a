description: An object is created, updated in place, and deleted when it leaves the configuration.
tags: [basic, smoke, lifecycle]
manifests:
  settings:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {colour: green}
steps:
  - apply: {name: create, expect: create}
  - edit:
      settings: [{op: replace, path: /data/colour, value: blue}]
  - apply: {name: change, expect: update}
  - configure: {manifests: {settings: null}}
  - apply: {name: remove, expect: delete}
  - assert: {object: {apiVersion: v1, kind: ConfigMap, name: settings}, absent: true}
