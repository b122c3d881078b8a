description: A string of digits in an int-or-string stays a string.
tags: [found, values]
crds: [found/gadget.yaml]
manifests:
  gadget:
    apiVersion: example.com/v1
    kind: Gadget
    metadata: {name: shop}
    spec: {limits: {cpu: "2"}}
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.8.0"
    step: create
    check: live
    message: spec.limits.cpu
