description: Reading an object that does not exist gives no object, or an error that says so.
tags: [found, datasource]
requires: {provider: hashicorp/kubernetes, version: ">=2.9.0"}
hcl: |
  data "kubernetes_resource" "missing" {
    api_version = "v1"
    kind        = "ConfigMap"
    metadata {
      name      = "nowhere"
      namespace = var.namespace
    }
  }
steps:
  - apply: {name: read, may_error: not found}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.9.0"
    step: read
    check: succeeds
    message: Provider produced null object
