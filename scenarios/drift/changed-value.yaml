description: A value that was changed from outside is put back.
tags: [basic, smoke, drift]
# The outside change makes its author the field's owner, so taking it back is a conflict.
field_manager: {name: platform, force: true}
manifests:
  settings:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {colour: green}
steps:
  - apply: {name: create, expect: create}
  - patch: {object: settings, merge: {data: {colour: red}}}
  - apply: {name: correct, expect: update}
