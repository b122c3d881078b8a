description: A manifest can move to a new API version after the old one has stopped being served.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2761
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1994
tags: [report, crd]
crds: [lab/pump-with-beta.yaml]
manifests:
  pump:
    apiVersion: lab.test/v1beta1
    kind: Pump
    metadata: {name: main}
    spec: {size: 1}
steps:
  - apply: {name: create, expect: create}
  - crds: [lab/pump-without-beta.yaml]
  - edit:
      pump: [{op: replace, path: /apiVersion, value: lab.test/v1}]
  # The report asks only for a plan, so any will do.
  - plan: {name: replan, skip_checks: [in-place]}
skip_checks: [destroys]
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.6.0"
    step: replan
    check: succeeds
    message:
      - cannot select exact GV from REST mapper
      - 'no matches for kind "Pump" in version "lab.test/v1beta1"'
