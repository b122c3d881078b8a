# Failed `succeeds` on hashicorp/kubernetes@3.1.0 under tofu@1.11.5.
description: This ConfigMap can be created and destroyed.
tags:
- found
manifests:
  configmap:
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: settings
    data: {}
steps:
- apply:
    name: create
