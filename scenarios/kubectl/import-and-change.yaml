description: An object that kubectl created can be imported and changed in place.
tags: [basic, kubectl, import]
requires: {provider: alekc/kubectl}
manifests:
  notes:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: notes}
    data: {colour: green}
steps:
  - create: notes
  - import: notes
  - edit:
      notes: [{op: replace, path: /data/colour, value: blue}]
  - apply: {name: change, expect: update}
