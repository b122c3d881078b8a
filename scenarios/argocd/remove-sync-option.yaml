description: An item that leaves a list of strings leaves the object.
tags: [basic, argocd, removal]
crds: [argocd/application-2.8.yaml]
manifests:
  app:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: shop}
    spec:
      project: default
      destination: {server: "https://kubernetes.default.svc", namespace: shop}
      syncPolicy:
        automated: {prune: true}
        syncOptions: [CreateNamespace=true, PruneLast=true]
steps:
  - apply: {name: create, expect: create}
  - edit:
      app: [{op: remove, path: /spec/syncPolicy/syncOptions/0}]
  - apply: {name: change, expect: update}
