description: A field can be removed once an apply has followed the import.
requires: {provider: hashicorp/kubernetes, version: ">=2.12.0"}
tags: [workaround]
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
  - apply: {name: adopt}
  - edit:
      route: [{op: remove, path: /spec/parentRefs/0/sectionName}]
  - apply: {name: change}
