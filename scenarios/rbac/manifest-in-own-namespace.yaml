description: A user who may edit only one namespace can manage a ConfigMap there as a manifest.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1507
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/1665
tags: [report, user]
user:
  rules: [{apiGroups: [""], resources: [configmaps], verbs: ["*"]}]
manifests:
  settings: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {version: "15.7"}}
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.6.0"
    step: create
    check: succeeds
    message: among available CRDs
