# verdict: fail 3 destroys
# says: configmaps/a is still there
description: The check that objects have gone sees a typed resource too.
hcl: |
  resource "kubernetes_config_map_v1" "a" {
    metadata {
      name      = "a"
      namespace = var.namespace
    }
    data = { x = "1" }
  }
steps:
  - apply
  - fault: {on: delete, status: 404}
  - destroy
