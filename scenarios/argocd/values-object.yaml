description: Free-form Helm values keep their types and nesting.
tags: [basic, argocd, free-form]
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
        - repoURL: https://charts.example.com
          chart: shop
          helm:
            valuesObject: {replicas: 2, ratio: 0.5, debug: false, tag: "10", hosts: [a, b], image: {name: shop}}
steps:
  - apply: {name: create, expect: create}
