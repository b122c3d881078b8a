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
  # These releases replace every imported object.
  - provider: hashicorp/kubernetes
    version: "2.9.0..2.11.0"
    step: adopt
    check: in-place
    links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1712]
    workaround: Import and apply once with release 2.8.0, and then go back to your release.
    workaround_scenario: serviceaccount/import-workaround
