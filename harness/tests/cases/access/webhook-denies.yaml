# verdict: pass
# says: denied the request: not on Fridays
description: A webhook refuses an object until it is turned off.
manifests:
  settings: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {colour: green}}
steps:
  - webhook: {kind: ConfigMap, deny: not on Fridays}
  - apply: {error: not on Fridays}
  - webhook: {off: true}
  - apply
