description: With the field in computed_fields, a webhook may rewrite its value.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2547]
tags: [report, webhook]
computed_fields: ['data["version"]']
manifests:
  settings: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {version: "15.7"}}
steps:
  - webhook: {kind: ConfigMap, patch: [{op: add, path: /data/version, value: 15.7+build.40}]}
  - apply: {name: create}
  - assert: {object: settings, has: {data: {version: 15.7+build.40}}}
