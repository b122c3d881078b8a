description: A Deployment's manifest can be changed after kubectl rollout restart.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2711]
tags: [report, drift]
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
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.6.0"
    step: change
    check: succeeds
    message: restartedAt
