description: A ClusterRole whose last rule is removed grants nothing.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_cluster_role_v1" "readers" {
    metadata {
      name = "readers-${var.namespace}"
    }
    rule {
      api_groups = [""]
      resources  = ["pods"]
      verbs      = ["get"]
    }
  }
steps:
  - apply
  - configure:
      hcl: |
        resource "kubernetes_cluster_role_v1" "readers" {
          metadata {
            name = "readers-${var.namespace}"
          }
        }
  - apply: {name: change}
  - assert:
      name: sent
      object: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, name: 'readers-${var.namespace}'}
      lacks: [/rules/0]
