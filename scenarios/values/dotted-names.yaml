description: Names and keys can have dots and slashes.
tags: [basic, values]
manifests:
  settings:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: shop.example.com, labels: {app.kubernetes.io/name: shop}}
    data: {app.properties: first, .hidden: kept}
steps:
  - apply: {name: create, expect: create}
  - edit:
      settings: [{op: replace, path: /data/app.properties, value: second}]
  - apply: {name: change, expect: update}
