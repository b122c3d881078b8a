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
    links:
      - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2745
      - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2639
    workaround: Import the object with a manifest that matches it, and apply. Make your change in a second apply.
    workaround_scenario: import/remove-rule-workaround
  # These releases replace every imported object.
  - provider: hashicorp/kubernetes
    version: "2.9.0..2.11.0"
    step: change
    check: in-place
    links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1712]
    workaround: Import and apply once with release 2.8.0, and then go back to your release.
    workaround_scenario: serviceaccount/import-workaround
