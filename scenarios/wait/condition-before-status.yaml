description: Waiting for a condition goes on while the object has no status.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1852]
tags: [report, wait]
requires: {provider: hashicorp/kubernetes, version: ">=2.12.0"}
crds: [lab/oven.yaml]
hcl: |
  resource "kubernetes_manifest" "main" {
    manifest = {
      apiVersion = "lab.test/v1"
      kind       = "Oven"
      metadata   = { name = "main", namespace = var.namespace }
      spec       = { size = 1 }
    }
    wait {
      condition {
        type   = "Done"
        status = "True"
      }
    }
    timeouts {
      create = "60s"
    }
  }
steps:
  - apply:
      name: create
      meanwhile:
        - patch:
            object: {apiVersion: lab.test/v1, kind: Oven, name: main}
            status: true
            merge: {status: {conditions: [{type: Done, status: "True"}]}}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.12.0..2.15.0"
    step: create
    check: succeeds
    message: 'interface {} is nil, not map[string]interface {}'
