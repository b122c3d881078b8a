# verdict: pass
description: A fixed namespace is named in a file, and not in `hcl`.
files:
  x.tf: |
    resource "kubernetes_config_map_v1" "a" {
      metadata {
        name      = "a"
        namespace = "shared"
      }
      data = { x = "1" }
    }
steps: [apply]
