description: A create that the server throttles is done by the next apply at the latest.
tags: [fault]
manifests:
  settings:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {colour: green}
steps:
  - fault: {on: write, status: 429, retry_after: 1s}
  - apply: {name: disturbed, may_fail: true}
  - apply: {name: retry}
