format: 1
description: A scenario, its snapshot and its report, as format 1 wrote them.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2447]
tags: [stored]
field_manager: {name: platform, force: true}
requires: {provider: hashicorp/kubernetes, version: ">=2.8.0", kubernetes: [1.30, 1.34], controllers: false}
manifests:
  settings: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {keep: a, drop: b}}
steps:
  - create: settings
  - import: {resource: settings, via: block}
  - fault: {on: write, status: 429, retry_after: 1s}
  - apply: {expect: update}
  - assert: {object: settings, has: {data: {keep: a}}, lacks: [/data/other]}
  - forget: settings
  - delete: settings
  - apply: {expect: create}
  - edit: {settings: [{op: replace, path: /data/drop, value: null}]}
  - apply: {name: drop}
known_bugs:
  - {provider: hashicorp/kubernetes, version: 3.1.0, step: drop, check: live, message: data.drop}
