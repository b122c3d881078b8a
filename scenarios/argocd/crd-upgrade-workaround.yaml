description: An Application that is imported again after its CRD has gained a free-form field can be planned and changed.
requires: {provider: hashicorp/kubernetes, version: ">=2.12.0"}
tags: [workaround]
crds: [argocd/application-2.7.yaml]
manifests:
  app:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: shop}
    spec:
      project: default
      destination: {server: "https://kubernetes.default.svc", namespace: shop}
      sources:
        - {repoURL: "https://charts.example.com", chart: shop, targetRevision: 1.0.0}
        - {repoURL: "https://git.example.com/shop.git", ref: values, targetRevision: main}
steps:
  - apply: {name: create}
  - crds: [argocd/application-2.8.yaml]
  - forget: app
  - import: app
  - apply: {name: adopt, expect: [update, no-op]}
  - edit:
      app: [{op: replace, path: /spec/sources/0/targetRevision, value: 1.1.0}]
  - apply: {name: change, expect: update}
