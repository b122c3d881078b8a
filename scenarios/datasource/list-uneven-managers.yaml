description: A list of objects can be read although they have different numbers of field managers.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2215]
tags: [report, datasource]
requires: {provider: hashicorp/kubernetes, version: ">=2.19.0"}
hcl: |
  data "kubernetes_resources" "all" {
    api_version    = "v1"
    kind           = "ConfigMap"
    namespace      = var.namespace
    label_selector = "listed"
  }

  output "names" {
    value = [for each in data.kubernetes_resources.all.objects : each.metadata.name]
  }
steps:
  - create: {object: {apiVersion: v1, kind: ConfigMap, metadata: {name: first, labels: {listed: first}}, data: {a: "1"}}}
  - create: {object: {apiVersion: v1, kind: ConfigMap, metadata: {name: second, labels: {listed: second}}, data: {a: "1"}}}
  - create: {object: {apiVersion: v1, kind: ConfigMap, metadata: {name: third, labels: {listed: third}}, data: {a: "1"}}}
  - patch:
      object: {apiVersion: v1, kind: ConfigMap, name: first}
      merge: {data: {b: "2"}}
      manager: agent
  - apply: {name: read}
  - assert: {outputs: {names: [first, second, third]}}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.19.0..2.29.0"
    step: read
    check: succeeds
    message: incompatible tuple types
