description: A delete that meets a server error is done by the next apply at the latest.
tags: [fault]
manifests:
  settings:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {colour: green}
steps:
  - apply: {name: create, expect: create}
  - configure: {manifests: {settings: null}}
  - fault: {on: delete, status: 500}
  - apply: {name: disturbed, may_fail: true}
  - apply: {name: retry}
  - assert: {object: {apiVersion: v1, kind: ConfigMap, name: settings}, absent: true}
