description: A map that is null, as the only field of its parent, needs no change after it is applied.
tags: [found, values]
manifests:
  policy:
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: shop}
    spec: {podSelector: {matchLabels: null}}
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.6.0"
    step: create
    check: converges
