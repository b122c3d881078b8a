description: A namespaced object can be imported by command.
tags: [basic, smoke, import]
manifests:
  settings:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {colour: green}
steps:
  - create: settings
  - import: settings
  - apply: {name: adopt, expect: [update, no-op]}
