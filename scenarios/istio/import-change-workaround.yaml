description: A route's match can change from exact to prefix once an apply has followed the import.
requires: {provider: hashicorp/kubernetes, version: ">=2.12.0"}
tags: [workaround]
crds: [istio/virtualservice.yaml]
field_manager: {name: platform, force: true}
manifests:
  route:
    apiVersion: networking.istio.io/v1beta1
    kind: VirtualService
    metadata: {name: shop}
    spec:
      hosts: [shop.example.com]
      http:
        - match: [{uri: {prefix: /search}}]
          route: [{destination: {host: search}}]
        - match: [{uri: {exact: /cart}}]
          route: [{destination: {host: cart}}]
steps:
  - apply
  - forget: route
  - import: {resource: route, via: block}
  - apply: {name: adopt}
  - edit:
      route: [{op: move, from: /spec/http/1/match/0/uri/exact, path: /spec/http/1/match/0/uri/prefix}]
  - apply: {name: change, expect: update}
