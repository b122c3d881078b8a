description: A cluster-scoped object can be imported by a block.
tags: [basic, import]
manifests:
  role:
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: "${var.namespace}"}
    rules: [{apiGroups: [""], resources: [configmaps], verbs: [get]}]
steps:
  - create: role
  - import: {resource: role, via: block}
  - apply: {name: adopt, expect: [update, no-op]}
known_bugs:
  # These releases replace every imported object: see serviceaccount/import.
  - provider: hashicorp/kubernetes
    version: "2.9.0..2.11.0"
    step: adopt
    check: in-place
