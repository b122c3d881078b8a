description: An object can be created with a null inside a free-form field.
tags: [found, free-form]
crds: [argocd/application-2.8.yaml]
manifests:
  app:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: shop}
    spec:
      project: default
      destination: {}
      sources:
        - {repoURL: https://example.invalid/charts, helm: {valuesObject: {replicas: null, hosts: [shop]}}}
        - {repoURL: https://example.invalid/values}
steps:
  - apply: {name: create}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.8.0"
    step: create
    check: succeeds
    message: wrong final value type
  - provider: hashicorp/kubernetes
    version: "2.6.0..2.7.1"
    step: create
    check: succeeds
    message: "panic: lists must only contain one type of element"
