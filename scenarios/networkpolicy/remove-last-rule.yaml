description: A NetworkPolicy whose last rule is removed allows nothing.
tags: [basic]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_network_policy_v1" "fence" {
    metadata {
      name      = "fence"
      namespace = var.namespace
    }
    spec {
      policy_types = ["Ingress"]
      pod_selector {}
      ingress {
        ports {
          port = 80
        }
        from {
          namespace_selector {}
        }
      }
    }
  }
steps:
  - apply
  - edit:
      kubernetes_network_policy_v1.fence: [{op: remove, path: /spec/ingress}]
  - apply: {name: change, expect: update}
