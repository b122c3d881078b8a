description: A record that keeps unknown fields can have one beside the fields that its schema names.
tags: [found, free-form]
crds: [found/gadget.yaml]
manifests:
  gadget:
    apiVersion: example.com/v1
    kind: Gadget
    metadata: {name: shop}
    spec: {plugin: {name: cache, size: 2}}
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.13.0"
    step: create
    check: succeeds
    message: Manifest configuration incompatible with resource schema
  - provider: hashicorp/kubernetes
    version: "2.6.0..2.12.1"
    step: create
    check: succeeds
    message: Failed to morph manifest to OAPI type
