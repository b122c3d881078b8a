description: An Application that was created on the CRD with the free-form field can be changed.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2375]
tags: [founding, control, argocd]
crds: [argocd/application-2.8.yaml]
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
  - edit:
      app: [{op: replace, path: /spec/sources/0/targetRevision, value: 1.1.0}]
  - apply: {name: change, expect: update}
