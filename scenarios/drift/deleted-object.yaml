description: An object that was deleted from outside is created again.
tags: [basic, drift]
manifests:
  settings:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {colour: green}
steps:
  - apply: {name: create, expect: create}
  - delete: settings
  - apply: {name: restore, expect: create}
