description: A pull secret that is removed from the configuration and then with kubectl stays away.
tags: [workaround]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_deployment_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    spec {
      selector {
        match_labels = { role = "worker" }
      }
      template {
        metadata {
          labels = { role = "worker" }
        }
        spec {
          container {
            name  = "main"
            image = "registry.k8s.io/pause:3.10"
          }
          image_pull_secrets {
            name = "registry"
          }
        }
      }
    }
  }
steps:
  - apply
  - edit:
      kubernetes_deployment_v1.worker: [{op: remove, path: /spec/template/spec/image_pull_secrets}]
  - patch: {object: kubernetes_deployment_v1.worker, merge: {spec: {template: {spec: {imagePullSecrets: null}}}}}
  - apply: {expect: no-op}
  - assert: {object: kubernetes_deployment_v1.worker, lacks: [/spec/template/spec/imagePullSecrets]}
