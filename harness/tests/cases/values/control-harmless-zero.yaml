# verdict: pass
description: "An older release left out `immutable: false`, which means the same as nothing."
hcl: |
  resource "kubernetes_config_map_v1" "a" {
    metadata {
      name      = "a"
      namespace = var.namespace
    }
    lifecycle { ignore_changes = all }
  }
  resource "kubernetes_labels" "a" {
    api_version = "v1"
    kind        = "ConfigMap"
    metadata {
      name      = "a"
      namespace = var.namespace
    }
    labels     = { tier = "web" }
    depends_on = [kubernetes_config_map_v1.a]
  }
steps:
  - use: 2.12.0
  - apply: {skip_checks: [converges]}
  - use: tested
  - apply
