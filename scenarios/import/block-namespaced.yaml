description: A namespaced object can be imported by a block.
tags: [basic, gateway, import]
crds: [gateway/httproute.yaml]
manifests:
  route:
    apiVersion: gateway.networking.k8s.io/v1
    kind: HTTPRoute
    metadata: {name: shop}
    spec:
      parentRefs: [{name: edge}]
      rules:
        - backendRefs: [{name: shop, port: 80}]
steps:
  - create: route
  - import: {resource: route, via: block}
  - apply: {name: adopt, expect: [update, no-op]}
known_bugs:
  # These releases replace every imported object.
  - provider: hashicorp/kubernetes
    version: "2.9.0..2.11.0"
    step: adopt
    check: in-place
    links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1712]
    workaround: Import and apply once with release 2.8.0, and then go back to your release.
    workaround_scenario: serviceaccount/import-workaround
