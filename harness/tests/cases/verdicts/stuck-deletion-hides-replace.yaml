# verdict: fail 3 in-place
description: A replacement that nobody expected waits for a finalizer.
manifests: {a: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, finalizers: [example.com/hold]}}}
steps:
  - apply
  - edit: {a: [{op: replace, path: /metadata/name, value: b}]}
  - apply: {expect: update}
