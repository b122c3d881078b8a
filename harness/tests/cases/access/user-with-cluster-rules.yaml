# verdict: pass
description: A manifest needs the right to list CRDs, which only a cluster rule can give.
user:
  rules: [{apiGroups: [""], resources: [configmaps], verbs: ["*"]}]
  cluster_rules: [{apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [list]}]
manifests:
  settings: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {colour: green}}
steps: [apply]
