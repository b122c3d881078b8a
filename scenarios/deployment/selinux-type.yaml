description: An SELinux type that someone adds by hand shows in the plan.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/pull/1650]
tags: [report, drift]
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
          security_context {
            se_linux_options {
              level = "s0:c7"
            }
          }
        }
      }
    }
  }
steps:
  - apply
  - patch:
      object: kubernetes_deployment_v1.worker
      merge: {spec: {template: {spec: {securityContext: {seLinuxOptions: {type: spc_t}}}}}}
  - plan: {name: replan, expect: update}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "2.7.0..2.9.0"
    step: replan
    check: expectation
