description: An Application's sources can be a typed list although the CRD has a free-form field under them.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2375]
tags: [founding, argocd, free-form]
crds: [argocd/application-2.8.yaml]
hcl: |
  resource "kubernetes_manifest" "app" {
    manifest = {
      apiVersion = "argoproj.io/v1alpha1"
      kind       = "Application"
      metadata   = { name = "shop", namespace = var.namespace }
      spec = {
        project     = "default"
        destination = { server = "https://kubernetes.default.svc", namespace = "shop" }
        sources = tolist([
          { repoURL = "https://git.example.com/shop.git", path = "web" },
          { repoURL = "https://git.example.com/shop.git", path = "jobs" },
        ])
      }
    }
  }
steps:
  - apply: {name: create, expect: create}
  - assert:
      object: {apiVersion: argoproj.io/v1alpha1, kind: Application, name: shop}
      has: {spec: {sources: [{path: web}, {path: jobs}]}}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.8.0"
    step: create
    check: succeeds
    message:
      - Failed to transform List value into Tuple of different length
      - Failed to morph manifest to OAPI type
