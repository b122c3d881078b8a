description: An item that leaves a keyed list leaves the object.
tags: [basic, gateway, removal]
crds: [gateway/gateway.yaml]
manifests:
  gateway:
    apiVersion: gateway.networking.k8s.io/v1
    kind: Gateway
    metadata: {name: edge}
    spec:
      gatewayClassName: public
      listeners:
        - {name: web, port: 80, protocol: HTTP}
        - {name: admin, port: 8080, protocol: HTTP}
steps:
  - apply: {name: create, expect: create}
  - edit:
      gateway: [{op: remove, path: /spec/listeners/0}]
  - apply: {name: change, expect: update}
