# verdict: unsupported
# says: nothing shows that the known bug is fixed
description: A create that the cluster refuses has not come to the place of the bug.
hcl: |
  resource "kubernetes_config_map_v1" "a" {
    metadata {
      name      = "a"
      namespace = "${var.namespace}-absent"
    }
  }
known_bugs:
  - {provider: hashicorp/kubernetes, version: ">=2.0.0", step: create, check: succeeds, message: panic}
steps:
  - apply: {name: create, may_fail: true}
