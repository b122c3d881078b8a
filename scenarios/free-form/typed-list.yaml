description: A typed list can stand where the schema has a free-form field in each item.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1862]
tags: [report, free-form]
crds: [lab/tram.yaml]
hcl: |
  resource "kubernetes_manifest" "main" {
    manifest = {
      apiVersion = "lab.test/v1"
      kind       = "Tram"
      metadata   = { name = "main", namespace = var.namespace }
      spec       = { cars = tolist([{ name = "a" }, { name = "b" }]) }
    }
  }
steps:
  - apply: {name: create, expect: create}
  - assert:
      object: {apiVersion: lab.test/v1, kind: Tram, name: main}
      has: {spec: {cars: [{name: a}, {name: b}]}}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.8.0"
    step: create
    check: succeeds
    message:
      - Failed to transform List value into Tuple of different length
      - Failed to morph manifest to OAPI type
