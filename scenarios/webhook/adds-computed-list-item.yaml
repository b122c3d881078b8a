description: With the list in computed_fields, a webhook may add an item to it.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2487]
tags: [report, webhook]
computed_fields: [spec.podSelector.matchExpressions]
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
