description: A field that was added from outside to an item of an atomic list is taken out by a forced apply.
tags: [found, drift]
crds: [argocd/application-2.8.yaml]
field_manager: {name: platform, force: true}
manifests:
  app:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: shop}
    spec:
      project: default
      destination: {}
      sources: [{repoURL: https://example.invalid/values}]
steps:
  - apply: {name: create}
  - patch:
      object: app
      merge: {spec: {sources: [{repoURL: https://example.invalid/values, ref: values}]}}
  - apply: {name: restore}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.6.0"
    step: restore
    check: live
    message: spec.sources[0].ref
  - provider: alekc/kubectl
    version: ">=2.1.3"
    step: restore
    check: live
    message: spec.sources[0].ref
