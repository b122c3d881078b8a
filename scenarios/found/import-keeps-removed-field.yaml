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
    version: ">=2.24.0"
    step: change
    check: live
    message: spec.parentRefs[0].sectionName
