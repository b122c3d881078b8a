description: With the pod's annotations in computed_fields, a Deployment can be changed after kubectl rollout restart.
tags: [basic, drift]
computed_fields: [metadata.annotations, metadata.labels, spec.template.metadata.annotations]
manifests:
  worker:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: worker}
    spec:
      selector: {matchLabels: {role: worker}}
      template:
        metadata: {labels: {role: worker}, annotations: {team: sales}}
        spec: {containers: [{name: main, image: "example.invalid/worker:1"}]}
steps:
  - apply
  - patch:
      object: worker
      manager: kubectl-rollout
      merge: {spec: {template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: noon}}}}}
  - edit:
      worker: [{op: replace, path: /spec/template/spec/containers/0/image, value: "example.invalid/worker:2"}]
  - apply: {name: change, expect: update}
