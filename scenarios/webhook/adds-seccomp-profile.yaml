description: A seccomp profile that a webhook adds to a Deployment can be ignored, and stays through an update.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1604]
tags: [report, webhook]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_deployment_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    lifecycle {
      ignore_changes = [spec[0].template[0].spec[0].security_context]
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
        }
      }
    }
  }
steps:
  - webhook:
      kind: Deployment
      patch: [{op: add, path: /spec/template/spec/securityContext/seccompProfile, value: {type: RuntimeDefault}}]
  - apply: {name: create}
  - webhook: {off: true}
  - edit:
      kubernetes_deployment_v1.worker:
        - {op: replace, path: /spec/template/spec/container/image, value: "registry.k8s.io/pause:3.10.1"}
  - apply: {name: change, expect: update}
  - assert:
      name: kept
      object: kubernetes_deployment_v1.worker
      has: {spec: {template: {spec: {securityContext: {seccompProfile: {type: RuntimeDefault}}}}}}
