description: A blank protocol of a NetworkPolicy is refused, or else leaves an empty plan.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_network_policy_v1" "web" {
    metadata {
      name      = "web"
      namespace = var.namespace
    }
    spec {
      policy_types = ["Egress"]
      pod_selector {}
      egress {
        ports {
          port     = "80"
          protocol = ""
        }
      }
    }
  }
steps:
  - apply: {name: create, may_error: protocol}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: create
    check: converges
    message: ports[0].protocol
