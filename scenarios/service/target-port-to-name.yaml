description: A targetPort can change from a number to a name, while the Service keeps its address.
tags: [basic, service, int-or-string, defaults]
manifests:
  service:
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      ports: [{port: 80, protocol: TCP, targetPort: 8080}]
steps:
  - apply: {name: create, expect: create}
  - edit:
      service: [{op: replace, path: /spec/ports/0/targetPort, value: http}]
  - apply: {name: change, expect: update}
