description: A create whose answer was lost leaves no orphan in the way of the next apply.
tags: [fault]
manifests:
  settings:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {colour: green}
steps:
  - fault: {on: write, drop: true}
  - apply: {name: disturbed, may_fail: true}
  - apply: {name: retry}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.6.0"
    step: retry
    check: succeeds
    message: Cannot create resource that already exists
