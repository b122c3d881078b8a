description: The defaults that the server puts into an HTTPRoute's lists survive a change.
tags: [basic, smoke, gateway, defaults]
crds: [gateway/httproute.yaml]
manifests:
  route:
    apiVersion: gateway.networking.k8s.io/v1
    kind: HTTPRoute
    metadata: {name: shop}
    spec:
      parentRefs: [{name: edge}]
      rules:
        - backendRefs: [{name: shop, port: 80}]
steps:
  - apply: {name: create, expect: create}
  - edit:
      route: [{op: replace, path: /spec/rules/0/backendRefs/0/port, value: 8080}]
  - apply: {name: change, expect: update}
  - assert: {object: route, has: {spec: {rules: [{backendRefs: [{kind: Service, weight: 1}]}]}}}
