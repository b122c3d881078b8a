description: A label that leaves the manifest leaves the object.
tags: [basic, configmap, removal]
manifests:
  settings:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings, labels: {team: shop, tier: gold}}
    data: {colour: green}
steps:
  - apply: {name: create, expect: create}
  - edit:
      settings: [{op: remove, path: /metadata/labels/tier}]
  - apply: {name: change, expect: update}
