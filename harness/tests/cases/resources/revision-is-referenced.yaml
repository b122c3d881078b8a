# verdict: pass
description: A ConfigMap records the revision of a release.
module: ../modules/revision
steps:
  - apply
  - configure: {variables: {a: two}}
  - apply
