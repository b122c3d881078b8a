description: A Deployment's manifest is created, changed and destroyed.
manifests:
  worker:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: worker}
    spec:
      selector: {matchLabels: {role: worker}}
      template:
        metadata: {labels: {role: worker}}
        spec:
          containers: [{name: main, image: "example.invalid/worker:1"}]
steps:
  - apply
  - edit:
      worker: [{op: replace, path: /spec/template/spec/containers/0/image, value: "example.invalid/worker:2"}]
  - apply
