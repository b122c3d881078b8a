description: Binary data of a Secret that is read during the apply can go into another Secret.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1560]
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_secret_v1" "login" {
    metadata {
      name      = "login"
      namespace = var.namespace
    }
    data = { phrase = "walnut-lantern" }
  }
  data "kubernetes_secret_v1" "login" {
    metadata {
      name      = kubernetes_secret_v1.login.metadata[0].name
      namespace = var.namespace
    }
    binary_data = { phrase = "" }
  }
  resource "kubernetes_secret_v1" "copy" {
    metadata {
      name      = "copy"
      namespace = var.namespace
    }
    data = { phrase = base64decode(data.kubernetes_secret_v1.login.binary_data.phrase) }
  }
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: create
    check: succeeds
    message: inconsistent values for sensitive attribute
