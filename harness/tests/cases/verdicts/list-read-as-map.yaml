# verdict: error
description: An expression leaves out the index of a block.
hcl: |
  resource "kubernetes_config_map_v1" "a" {
    metadata {
      name      = "a"
      namespace = var.namespace
    }
  }
  output "name" { value = kubernetes_config_map_v1.a.metadata.name }
steps:
  - apply
