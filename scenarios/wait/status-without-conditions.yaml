description: Waiting for a condition goes on while the object's status has no conditions.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/2008]
tags: [report, wait]
requires: {provider: hashicorp/kubernetes, version: ">=2.12.0"}
crds: [lab/kiln.yaml]
hcl: |
  resource "kubernetes_manifest" "main" {
    manifest = {
      apiVersion = "lab.test/v1"
      kind       = "Kiln"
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
            object: {apiVersion: lab.test/v1, kind: Kiln, name: main}
            status: true
            merge: {status: {conditions: [{type: Done, status: "True"}]}}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.12.0..2.18.0"
    step: create
    check: succeeds
    message: 'interface {} is nil, not []interface {}'
