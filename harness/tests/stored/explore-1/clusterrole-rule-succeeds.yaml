# Failed `succeeds` on hashicorp/kubernetes@3.1.0 under tofu@1.11.5.
# Cause: succeeds of kubernetes_cluster_role_v1: Failed to update; the server rejected our request due to an error in our request
description: The rule of a kubernetes_cluster_role_v1 can be set in a second apply.
tags:
- found
requires:
  provider: hashicorp/kubernetes
hcl: |
  resource "kubernetes_cluster_role_v1" "example" {
    metadata {
      name = "example-${var.namespace}"
    }
  }
steps:
- apply:
    name: create
    skip_checks:
    - converges
- edit:
    kubernetes_cluster_role_v1.example:
    - op: add
      path: /rule
      value:
      - api_groups:
        - alpha.invalid
        resources:
        - alphas
        verbs:
        - get
- apply:
    name: change
    expect:
    - update
    - no-op
    - replace
