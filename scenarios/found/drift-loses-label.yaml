description: A declared label that was removed from outside is put back.
tags: [found, drift]
crds: [found/gadget.yaml]
field_manager: {name: platform, force: true}
manifests:
  gadget:
    apiVersion: example.com/v1
    kind: Gadget
    metadata: {name: shop, labels: {team: web}}
steps:
  - apply: {name: create}
  - patch: {object: gadget, merge: {metadata: {labels: null}}}
  - apply: {name: restore}
known_bugs:
  # The default computed_fields hides drift in all labels, the declared ones too.
  - provider: hashicorp/kubernetes
    version: ">=2.6.0"
    step: restore
    check: live
    message: metadata.labels.team
    workaround: Set computed_fields to ["metadata.annotations"], so that it no longer covers the labels.
    workaround_scenario: drift/restore-label-workaround
