# verdict: pass
description: A manifest's object is not held to a webhook that came after it, or to one of another run.
manifests:
  settings: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {colour: green}}
steps:
  - apply
  - webhook: {kind: ConfigMap, patch: [{op: add, path: /metadata/labels/team, value: shop}]}
  - apply: {expect: no-op}
  - assert: {object: settings, lacks: [/metadata/labels, /metadata/annotations]}
