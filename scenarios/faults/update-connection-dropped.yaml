description: An update whose answer was lost is settled by the next apply.
tags: [fault]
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
  - fault: {on: write, drop: true}
  - apply: {name: disturbed, may_fail: true}
  - apply: {name: retry}
