# verdict: pass
description: A webhook also sees the run's cluster-scoped objects.
manifests:
  role: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: "role-${var.namespace}"}}
steps:
  - webhook: {kind: ClusterRole, patch: [{op: add, path: /metadata/labels/team, value: shop}]}
  - apply
  - assert: {object: role, has: {metadata: {labels: {team: shop}}}}
