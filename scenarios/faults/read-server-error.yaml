description: A server error during a refresh does not make the provider forget the object.
tags: [fault]
manifests:
  settings:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {colour: green}
steps:
  - apply: {name: create, expect: create}
  - fault: {on: read, object: settings, status: 500}
  - apply: {name: disturbed, may_fail: true}
  - apply: {name: retry, expect: no-op}
