description: A saved plan applies although another manager has changed its own annotation since.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2894]
tags: [report, drift, field-manager]
manifests:
  settings:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {count: "1"}
steps:
  - apply: {name: create, expect: create}
  - patch: {object: settings, merge: {metadata: {annotations: {beat: "1"}}}, manager: agent}
  - edit:
      settings: [{op: replace, path: /data/count, value: "2"}]
  - plan: {expect: update}
  - patch: {object: settings, merge: {metadata: {annotations: {beat: "2"}}}, manager: agent}
  - apply: {name: change, saved: true}
  - assert: {object: settings, has: {metadata: {annotations: {beat: "2"}}}}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.6.0"
    step: change
    check: succeeds
    message: .metadata.annotations.beat
