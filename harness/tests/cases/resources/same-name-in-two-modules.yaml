# verdict: pass
description: Two modules each call their ConfigMap `this`.
module: ../modules/same-name
variables: {namespace: "${var.namespace}", size: "1"}
steps:
  - apply
  - configure: {variables: {size: "2"}}
  - apply
