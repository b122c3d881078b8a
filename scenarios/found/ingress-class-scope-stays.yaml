description: The parameters of an IngressClass can lose their namespace and their scope.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_ingress_class_v1" "example" {
    metadata {
      name = "example-${var.namespace}"
    }
    spec {
      controller = "example.com/alpha"
      parameters {
        kind = "alpha"
        name = "alpha"
        scope = "Namespace"
        namespace = "alpha"
      }
    }
  }
steps:
  - apply: {name: create, skip_checks: [converges]}
  - configure:
      hcl: |
        resource "kubernetes_ingress_class_v1" "example" {
          metadata {
            name = "example-${var.namespace}"
          }
          spec {
            controller = "example.com/alpha"
            parameters {
              kind = "alpha"
              name = "alpha"
            }
          }
        }
  - apply: {name: change, expect: [update, replace]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: change
    check: succeeds
    message: parameters.namespace
