description: An update that meets a conflict is done by the next apply at the latest.
tags: [fault, smoke]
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
  - fault: {on: write, status: 409}
  - apply: {name: disturbed, may_fail: true}
  - apply: {name: retry}
