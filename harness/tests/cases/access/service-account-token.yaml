# verdict: fail 6 succeeds
# says: User "system:serviceaccount:<namespace>:tenant" cannot list
description: A user who may edit only one namespace can manage a ConfigMap there as a manifest.
hcl: |
  resource "kubernetes_token_request_v1" "tenant" {
    metadata {
      name      = "tenant"
      namespace = var.namespace
    }
  }
steps:
  - create: {object: {apiVersion: v1, kind: ServiceAccount, metadata: {name: tenant}}}
  - create: {object: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: tenant}, rules: [{apiGroups: [""], resources: [configmaps], verbs: ["*"]}]}}
  - create: {object: {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: tenant}, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: tenant}, subjects: [{kind: ServiceAccount, name: tenant, namespace: "${var.namespace}"}]}}
  - apply
  - configure:
      hcl: |
        resource "kubernetes_token_request_v1" "tenant" {
          metadata {
            name      = "tenant"
            namespace = var.namespace
          }
        }
        provider "kubernetes" {
          alias = "tenant"
          token = kubernetes_token_request_v1.tenant.token
        }
        resource "kubernetes_manifest" "settings" {
          provider = kubernetes.tenant
          manifest = { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "settings", namespace = var.namespace } }
        }
  - apply
