# verdict: fail 3 sends
# says: automount_service_account_token sets false
description: automount_service_account_token = false reaches the default ServiceAccount.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1247]
requires: {provider: hashicorp/kubernetes}
hcl: |
  resource "kubernetes_default_service_account" "main" {
    metadata {
      namespace = var.namespace
    }
    timeouts {
      create = "5s"
    }
    automount_service_account_token = false
  }
steps:
  - create: {object: {apiVersion: v1, kind: ServiceAccount, metadata: {name: default}, secrets: [{name: default-token-abcde}]}}
  - create: {object: {apiVersion: v1, kind: Secret, type: kubernetes.io/service-account-token, metadata: {name: default-token-abcde, annotations: {kubernetes.io/service-account.name: default}}}}
  - apply: {name: adopt}
