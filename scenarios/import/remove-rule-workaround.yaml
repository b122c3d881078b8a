description: A rule that moves up keeps the default weight once an apply has followed the import.
requires: {provider: hashicorp/kubernetes, version: ">=2.12.0"}
tags: [workaround]
crds: [gateway/httproute.yaml]
manifests:
  route:
    apiVersion: gateway.networking.k8s.io/v1
    kind: HTTPRoute
    metadata: {name: shop}
    spec:
      rules:
        - backendRefs: [{name: cart, weight: 3}]
        - backendRefs: [{name: shop}]
steps:
  - apply: {name: create}
  - forget: route
  - import: route
  - apply: {name: adopt}
  - edit:
      route: [{op: remove, path: /spec/rules/0}]
  - apply: {name: change}
