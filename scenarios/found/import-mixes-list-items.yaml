description: A peer that moves up after an import takes nothing over from the one that was in its place.
tags: [found, import]
manifests:
  policy:
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: shop}
    spec:
      podSelector: {matchLabels: {role: web}}
      ingress:
        - from: [{podSelector: {matchLabels: {role: edge}}}, {namespaceSelector: {matchLabels: {team: ops}}}]
steps:
  - apply: {name: create}
  - forget: policy
  - import: policy
  - edit:
      policy: [{op: remove, path: /spec/ingress/0/from/0}]
  - apply: {name: change}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ["2.6.0..2.8.0", ">=2.12.0"]
    step: change
    check: live
    message: spec.ingress[0].from[0].podSelector
  # These releases replace every imported object: see serviceaccount/import.
  - provider: hashicorp/kubernetes
    version: "2.9.0..2.11.0"
    step: change
    check: in-place
