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
