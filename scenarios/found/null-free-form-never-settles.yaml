description: A free-form field that is null needs no change after it is applied.
tags: [found, free-form]
crds: [found/gadget.yaml]
manifests:
  gadget:
    apiVersion: example.com/v1
    kind: Gadget
    metadata: {name: shop}
    spec: {count: 3, config: null}
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.6.0"
    step: create
    check: converges
