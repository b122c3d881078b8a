description: An update leaves alone the replicas that an autoscaler set.
tags: [basic, deployment, drift, field-manager]
manifests:
  worker:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: worker}
    spec:
      selector: {matchLabels: {role: worker}}
      template:
        metadata: {labels: {role: worker}}
        spec: {containers: [{name: main, image: "example.invalid/worker:1"}]}
steps:
  - apply: {name: create, expect: create}
  - patch: {object: worker, merge: {spec: {replicas: 3}}, manager: autoscaler}
  - edit:
      worker: [{op: replace, path: /spec/template/spec/containers/0/image, value: "example.invalid/worker:2"}]
  - apply: {name: change, expect: update}
  - assert: {object: worker, has: {spec: {replicas: 3}}}
