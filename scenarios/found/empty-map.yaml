description: An object can be created with an empty map, which the server does not store.
tags: [found, values]
manifests:
  settings:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: shop}
    data: {}
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.6.0"
    step: create
    check: succeeds
    message: was cty.MapValEmpty(cty.String), but now null
