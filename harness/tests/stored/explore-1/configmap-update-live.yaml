# Failed `live` on hashicorp/kubernetes@3.1.0 under tofu@1.11.5.
description: This ConfigMap's data.colour can change in a second apply.
tags:
- found
manifests:
  configmap:
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: settings
    data:
      colour: green
steps:
- apply:
    name: create
- edit:
    configmap:
    - op: replace
      path: /data/colour
      value: null
- apply:
    name: change
