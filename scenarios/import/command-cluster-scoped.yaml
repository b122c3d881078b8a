description: A cluster-scoped object can be imported by command, with no namespace in its id.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1440]
tags: [report, import]
manifests:
  role:
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: "${var.namespace}"}
    rules: [{apiGroups: [""], resources: [configmaps], verbs: [get]}]
steps:
  - create: role
  - import: {name: import, resource: role}
  - plan: {name: adopt, expect: [update, no-op]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.5.0"
    step: import
    check: succeeds
    message: 'required attribute "computed_fields" not set'
  # These releases replace every imported object.
  - provider: hashicorp/kubernetes
    version: "2.9.0..2.11.0"
    step: adopt
    check: in-place
    links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1712]
    workaround: Import and apply once with release 2.8.0, and then go back to your release.
    workaround_scenario: serviceaccount/import-workaround
