description: A rule that moves up after an import keeps the default weight, and not that of the rule that was in its place.
tags: [found, import]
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
  - edit:
      route: [{op: remove, path: /spec/rules/0}]
  - apply: {name: change}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.24.0"
    step: change
    check: live
    message: spec.rules[0].backendRefs[0].weight
