description: A Pod can have a generated name.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.23.0"}
hcl: |
  resource "kubernetes_pod_v1" "example" {
    metadata {
      namespace = var.namespace
      generate_name = "alpha-"
    }
    spec {
      container {
        name = "app"
        image = "registry.k8s.io/pause:3.10"
      }
    }
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.23.0"
    step: create
    check: succeeds
    message: resource name may not be empty
