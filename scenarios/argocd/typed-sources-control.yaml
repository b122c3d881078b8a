description: An Application's sources can be a typed list where the CRD has no free-form field under them.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2375]
tags: [founding, control, argocd]
crds: [argocd/application-2.7.yaml]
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
