description: A change that the server failed to store is applied by the next apply.
links: [https://github.com/alekc/terraform-provider-kubectl/issues/60]
tags: [report, kubectl, fault]
requires: {provider: alekc/kubectl}
manifests:
  notes:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: notes}
    data: {colour: green}
steps:
  - apply
  - edit:
      notes: [{op: replace, path: /data/colour, value: blue}]
  - fault: {on: update, status: 403, times: 2}
  - apply: {may_fail: true}
  - apply: {name: retry}
known_bugs:
  - provider: alekc/kubectl
    version: ">=2.1.3"
    step: retry
    check: live
    message: data.colour
