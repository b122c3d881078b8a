description: Restoring a list carries nothing over from an item that was put in from outside.
tags: [found, drift]
crds: [gateway/httproute.yaml]
field_manager: {name: platform, force: true}
manifests:
  route:
    apiVersion: gateway.networking.k8s.io/v1
    kind: HTTPRoute
    metadata: {name: shop}
    spec: {rules: [{backendRefs: [{name: cart}]}]}
steps:
  - apply: {name: create}
  - patch:
      object: route
      merge: {spec: {rules: [{backendRefs: [{name: other, kind: Bucket}, {name: cart}]}]}}
  - apply: {name: restore}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.6.0"
    step: restore
    check: live
    message: spec.rules[0].backendRefs[0].kind
