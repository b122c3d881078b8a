description: A Secret that does not exist reads as null data.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2434]
tags: [report, datasource, secret]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  data "kubernetes_secret_v1" "missing" {
    metadata {
      name      = "nowhere"
      namespace = var.namespace
    }
  }

  output "absent" {
    value = nonsensitive(sensitive(data.kubernetes_secret_v1.missing.data == null))
  }
steps:
  - apply: {name: read}
  - assert: {outputs: {absent: true}}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.25.0..2.28.1"
    step: read
    check: succeeds
    message: 'secrets "nowhere" not found'
