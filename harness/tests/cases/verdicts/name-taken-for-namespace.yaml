# verdict: pass
description: A cluster-scoped object has the name of a fixed namespace.
hcl: |
  resource "kubernetes_priority_class_v1" "p" {
    metadata { name = "team" }
    value = 1
  }
  resource "kubernetes_config_map_v1" "a" {
    metadata {
      name      = "a"
      namespace = "team"
    }
    data = { x = "1" }
  }
steps: [apply]
