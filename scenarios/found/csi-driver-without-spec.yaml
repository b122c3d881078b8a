description: A CSIDriver with no spec is not replaced at each apply.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_csi_driver_v1" "example" {
    metadata {
      name = "example-${var.namespace}"
    }
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: create
    check: converges
