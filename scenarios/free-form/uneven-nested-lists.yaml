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
