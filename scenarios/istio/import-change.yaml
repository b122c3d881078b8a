description: A route's match can change from exact to prefix in the apply that imports it.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2745]
tags: [founding, smoke, istio, import]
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
  - edit:
      route: [{op: move, from: /spec/http/1/match/0/uri/exact, path: /spec/http/1/match/0/uri/prefix}]
  - import: {resource: route, via: block}
  - apply: {name: adopt, expect: update}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ["2.6.0..2.8.0", ">=2.12.0"]
    step: adopt
    check: succeeds
    message: must validate one and only one schema
    workaround: Import the object with a manifest that matches it, and apply. Make your change in a second apply.
    workaround_scenario: istio/import-change-workaround
  # These releases replace every imported object.
  - provider: hashicorp/kubernetes
    version: "2.9.0..2.11.0"
    step: adopt
    check: in-place
    links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1712]
    workaround: Import and apply once with release 2.8.0, and then go back to your release.
    workaround_scenario: serviceaccount/import-workaround
