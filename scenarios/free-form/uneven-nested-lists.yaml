description: One list item can omit an inner list whose items, in another, have a field of no type.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/2164]
tags: [report, free-form]
crds: [lab/rack.yaml]
manifests:
  rack:
    apiVersion: lab.test/v1
    kind: Rack
    metadata: {name: main}
    spec:
      shelves:
        - {name: bare}
        - {name: full, bins: [{id: a, content: nuts}, {id: b, content: bolts}]}
steps:
  - apply: {name: create, expect: create}
known_bugs:
  # The plan has a list of unlike items, on which the engine panics.
  - provider: hashicorp/kubernetes
    version: "2.6.0..2.7.1"
    step: create
    check: succeeds
    message: inconsistent list element types
  - provider: hashicorp/kubernetes
    version: "2.8.0..2.12.0"
    step: create
    check: succeeds
    message: "panic: ElementKeyInt(1): can't use"
  - provider: hashicorp/kubernetes
    version: "2.12.1..2.21.1"
    step: create
    check: succeeds
    message: Failed to set computed attributes in new resource state
