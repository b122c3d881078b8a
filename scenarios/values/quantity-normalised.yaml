description: A quantity can be written in a form that the server normalises.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1572
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2185
tags: [report, smoke, values]
manifests:
  quota:
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: quota}
    spec: {hard: {cpu: 3000m}}
steps:
  - apply: {name: create, expect: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.6.0"
    step: create
    check: succeeds
    message: 'was cty.StringVal("3000m"), but now cty.StringVal("3")'
