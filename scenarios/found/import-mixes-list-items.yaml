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
    links:
      - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2745
      - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2639
    workaround: Import the object with a manifest that matches it, and apply. Make your change in a second apply.
    workaround_scenario: import/remove-list-item-workaround
  # These releases replace every imported object.
  - provider: hashicorp/kubernetes
    version: "2.9.0..2.11.0"
    step: change
    check: in-place
    links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1712]
    workaround: Import and apply once with release 2.8.0, and then go back to your release.
    workaround_scenario: serviceaccount/import-workaround
