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
    version: ["2.6.0..2.8.0", ">=2.12.0"]
    step: change
    check: live
    message: spec.rules[0].backendRefs[0].weight
  # These releases replace every imported object: see serviceaccount/import.
  - provider: hashicorp/kubernetes
    version: "2.9.0..2.11.0"
    step: change
    check: in-place
