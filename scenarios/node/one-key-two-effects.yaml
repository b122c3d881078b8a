description: A node can have two taints with one key and different effects.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2662
  - https://github.com/hashicorp/terraform-provider-kubernetes/pull/2887
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.20.0"}
hcl: |
  resource "kubernetes_node_taint" "rack" {
    metadata {
      name = "rack-${var.namespace}"
    }
    force = true
    taint {
      key    = "reserved"
      value  = "sales"
      effect = "NoSchedule"
    }
    taint {
      key    = "reserved"
      value  = "sales"
      effect = "NoExecute"
    }
  }
steps:
  - create: {object: {apiVersion: v1, kind: Node, metadata: {name: "rack-${var.namespace}"}}}
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.20.0"
    step: create
    check: succeeds
    message: duplicate taint key
