# verdict: pass
description: The simulated node keeps up with 500 pods.
manifests:
  crowd:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: crowd}
    spec:
      replicas: 500
      selector: {matchLabels: {job: crowd}}
      template:
        metadata: {labels: {job: crowd}}
        spec: {containers: [{name: main, image: "example.invalid/crowd:1"}]}
steps:
  - apply
  - assert: {object: crowd, has: {status: {availableReplicas: 500}}, within: 5m}
