description: A manifest can be created though a webhook adds an item to one of its lists.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1769
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2281
tags: [report, webhook]
manifests:
  policy:
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: shop}
    spec: {podSelector: {matchExpressions: [{key: role, operator: Exists}]}, policyTypes: [Ingress]}
steps:
  - webhook:
      kind: NetworkPolicy
      patch: [{op: add, path: /spec/podSelector/matchExpressions/-, value: {key: team, operator: Exists}}]
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.6.0"
    step: create
    check: succeeds
    message: new element 1 has appeared
