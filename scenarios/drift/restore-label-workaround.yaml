description: When the labels are not computed fields, one that was removed from outside is put back.
tags: [workaround]
crds: [found/gadget.yaml]
field_manager: {name: platform, force: true}
computed_fields: [metadata.annotations]
manifests:
  gadget:
    apiVersion: example.com/v1
    kind: Gadget
    metadata: {name: shop, labels: {team: web}}
steps:
  - apply: {name: create}
  - patch: {object: gadget, merge: {metadata: {labels: null}}}
  - apply: {name: restore}
