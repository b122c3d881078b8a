description: A saved destroy plan succeeds although the object has been deleted since.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2188
  - https://github.com/hashicorp/terraform-provider-kubernetes/pull/2592
tags: [report, lifecycle]
manifests:
  settings:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {colour: green}
steps:
  - apply: {name: create, expect: create}
  - plan: {destroy: true, expect: delete}
  - delete: settings
  - apply: {name: remove, saved: true}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.6.0..2.32.0"
    step: remove
    check: succeeds
    message: 'configmaps "settings" not found'
