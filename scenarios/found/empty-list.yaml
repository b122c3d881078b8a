description: An object can be created with an empty list, which the server does not store.
tags: [found, values]
manifests:
  worker:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: shop}
    spec:
      selector: {matchLabels: {role: worker}}
      template:
        metadata: {labels: {role: worker}}
        spec: {containers: [{name: main, image: example.invalid/worker:1, env: []}]}
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.6.0"
    step: create
    check: succeeds
    message: ".env: was cty.ListValEmpty"
