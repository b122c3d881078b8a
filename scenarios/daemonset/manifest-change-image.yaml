description: A DaemonSet's manifest can change its pods, although the server then raises an annotation.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1591
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2722
tags: [report]
manifests:
  worker:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: worker}
    spec:
      selector: {matchLabels: {role: worker}}
      template:
        metadata: {labels: {role: worker}}
        spec: {containers: [{name: main, image: "example.invalid/worker:1"}]}
steps:
  - apply: {name: create}
  - edit:
      worker: [{op: replace, path: /spec/template/spec/containers/0/image, value: "example.invalid/worker:2"}]
  - apply: {name: change, expect: update}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.6.0"
    step: change
    check: succeeds
    message: deprecated.daemonset.template.generation
