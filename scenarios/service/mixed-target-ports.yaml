description: One port's targetPort can be a number and another's a name.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1359
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1475
  - https://github.com/hashicorp/terraform-provider-kubernetes/pull/1590
tags: [report, service, int-or-string]
manifests:
  service:
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      clusterIP: None
      ports:
        - {name: http, port: 81, protocol: TCP, targetPort: 7001}
        - {name: admin, port: 82, protocol: TCP, targetPort: admin}
steps:
  - apply: {name: create, expect: create}
  - assert: {object: service, has: {spec: {ports: [{targetPort: 7001}, {targetPort: admin}]}}}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.6.0..2.7.1"
    step: create
    check: succeeds
    message: lists must only contain one type of element
