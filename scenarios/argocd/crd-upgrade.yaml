description: An Application can still be planned after its CRD gains a free-form field that it does not set.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2375]
tags: [founding, smoke, argocd, crd]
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
  - plan: {name: replan}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.8.0"
    step: replan
    check: succeeds
    message:
      - Failed to transform List value into Tuple of different length
      - Failed to morph manifest to OAPI type
    workaround: Remove the resource from the state with `state rm`, import it again, and apply.
    workaround_scenario: argocd/crd-upgrade-workaround
