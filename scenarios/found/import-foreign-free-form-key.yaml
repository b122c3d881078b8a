description: An imported object can have a key in a free-form field that its manifest leaves to another manager.
tags: [found, import, free-form]
crds: [found/gadget.yaml]
field_manager: {name: platform, force: true}
manifests:
  gadget:
    apiVersion: example.com/v1
    kind: Gadget
    metadata: {name: shop}
    spec: {config: {mode: fast, owner: ops}}
steps:
  - create: gadget
  - import: gadget
  - edit:
      gadget: [{op: remove, path: /spec/config/owner}]
  - apply: {name: adopt}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ["2.6.0..2.8.0", ">=2.33.0"]
    step: adopt
    check: succeeds
    message: wrong final value type
  # These releases replace it: see serviceaccount/import and free-form/change-value.
  - provider: hashicorp/kubernetes
    version: "2.9.0..2.32.0"
    step: adopt
    check: in-place
    links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1841]
