description: A peer can be removed from a list once an apply has followed the import.
requires: {provider: hashicorp/kubernetes, version: ">=2.12.0"}
tags: [workaround]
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
  - apply: {name: adopt}
  - edit:
      policy: [{op: remove, path: /spec/ingress/0/from/0}]
  - apply: {name: change}
