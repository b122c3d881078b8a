# verdict: error
# says: does not serve
description: A webhook that could never be called does not pass.
manifests:
  settings: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {colour: green}}
steps:
  - webhook: {kind: Configmap, deny: no entry}
  - apply
