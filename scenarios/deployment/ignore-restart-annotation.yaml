description: ignore_annotations covers the annotation that kubectl rollout restart puts on a pod template.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2668]
tags: [report, drift]
requires: {provider: hashicorp/kubernetes, version: ">=2.12.0"}
provider_config: ignore_annotations = ["restartedAt"]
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
        }
      }
    }
  }
steps:
  - apply
  - patch:
      object: kubernetes_deployment_v1.worker
      merge: {spec: {template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: noon}}}}}
  - plan: {name: replan, expect: no-op}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.25.0"
    step: replan
    check: expectation
    message: restartedAt
