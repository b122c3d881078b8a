description: An object that is read as a data source has its status.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1699
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1864
tags: [report, datasource]
requires: {provider: hashicorp/kubernetes, version: ">=2.8.0"}
hcl: |
  data "kubernetes_resource" "namespace" {
    api_version = "v1"
    kind        = "Namespace"
    metadata {
      name = var.namespace
    }
  }

  output "phase" {
    value = try(coalesce(data.kubernetes_resource.namespace.object.status.phase), "absent")
  }
steps:
  - apply: {name: read}
  - assert: {name: phase, outputs: {phase: Active}}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.9.0..2.15.0"
    step: phase
    check: expectation
    message: [phase, object.status]
