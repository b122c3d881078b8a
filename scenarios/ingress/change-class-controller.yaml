description: A new controller replaces an IngressClass, because that field cannot change.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/2629]
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_ingress_class_v1" "public" {
    metadata {
      name = "public-${var.namespace}"
    }
    spec {
      controller = "example.invalid/first"
    }
  }
steps:
  - apply
  - edit:
      kubernetes_ingress_class_v1.public: [{op: replace, path: /spec/controller, value: example.invalid/second}]
  - apply: {name: change, expect: [update, replace]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: change
    check: succeeds
    message: field is immutable
