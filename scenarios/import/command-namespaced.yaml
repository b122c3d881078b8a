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
known_bugs:
  # These releases replace every imported object: see serviceaccount/import.
  - provider: hashicorp/kubernetes
    version: "2.9.0..2.11.0"
    step: adopt
    check: in-place
