description: A manifest that the last 2.x release applied needs no change, and can be updated.
tags: [basic, upgrade]
requires: {provider: hashicorp/kubernetes, version: ">=2.38.0"}
manifests:
  settings:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {colour: green}
steps:
  - use: 2.38.0
  - apply
  - use: tested
  - plan: {name: replan, expect: no-op}
  - edit:
      settings: [{op: replace, path: /data/colour, value: blue}]
  - apply: {name: change, expect: update}
