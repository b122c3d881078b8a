description: A field that leaves the manifest in the first apply after an import leaves the object.
tags: [found, import]
crds: [gateway/httproute.yaml]
manifests:
  route:
    apiVersion: gateway.networking.k8s.io/v1
    kind: HTTPRoute
    metadata: {name: shop}
    spec: {parentRefs: [{name: edge, sectionName: web}]}
steps:
  - apply: {name: create}
  - forget: route
  - import: route
  - edit:
      route: [{op: remove, path: /spec/parentRefs/0/sectionName}]
  - apply: {name: change}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ["2.6.0..2.8.0", ">=2.12.0"]
    step: change
    check: live
    message: spec.parentRefs[0].sectionName
    links:
      - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2745
      - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2639
    workaround: Import the object with a manifest that matches it, and apply. Make your change in a second apply.
    workaround_scenario: import/remove-field-workaround
  # These releases replace every imported object.
  - provider: hashicorp/kubernetes
    version: "2.9.0..2.11.0"
    step: change
    check: in-place
    links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1712]
    workaround: Import and apply once with release 2.8.0, and then go back to your release.
    workaround_scenario: serviceaccount/import-workaround
