description: A field that leaves the manifest leaves the object.
tags: [basic, istio, removal]
crds: [istio/virtualservice.yaml]
manifests:
  route:
    apiVersion: networking.istio.io/v1beta1
    kind: VirtualService
    metadata: {name: shop}
    spec:
      hosts: [shop.example.com]
      http:
        - timeout: 5s
          route: [{destination: {host: shop}}]
steps:
  - apply: {name: create, expect: create}
  - edit:
      route: [{op: remove, path: /spec/http/0/timeout}]
  - apply: {name: change, expect: update}
