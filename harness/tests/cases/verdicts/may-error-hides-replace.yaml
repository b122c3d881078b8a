# verdict: fail 4 in-place
description: An accepted error follows a replacement that nobody expected.
manifests: {a: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {x: "1", z: "1"}}}
steps:
  - apply
  - edit: {a: [{op: replace, path: /metadata/name, value: b}]}
  - fault: {on: create, status: 403}
  - apply: {expect: update, may_error: injected by tfconform}
