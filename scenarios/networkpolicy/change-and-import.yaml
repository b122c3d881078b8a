description: A NetworkPolicy with empty selectors can be changed in place and imported.
tags: [basic, import]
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
      kubernetes_network_policy_v1.fence: [{op: replace, path: /spec/ingress/ports/port, value: web}]
  - apply: {name: change, expect: update}
  - forget: kubernetes_network_policy_v1.fence
  - import: kubernetes_network_policy_v1.fence
  - plan: {name: replan, expect: no-op}
