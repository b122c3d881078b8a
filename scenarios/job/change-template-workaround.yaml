description: A change to a Job's template reaches the cluster when it triggers a replacement.
tags: [workaround]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "terraform_data" "template" {
    input = "first"
  }
  resource "kubernetes_job_v1" "example" {
    metadata {
      name = "example"
      namespace = var.namespace
    }
    spec {
      template {
        spec {
          restart_policy = "Never"
          container {
            name = "app"
            image = "registry.k8s.io/e2e-test-images/busybox:1.36.1-1"
            command = ["true"]
          }
        }
        metadata {}
      }
    }
    lifecycle {
      replace_triggered_by = [terraform_data.template]
    }
  }
steps:
  - apply: {name: create, skip_checks: [converges]}
  - edit:
      kubernetes_job_v1.example:
        - {op: add, path: /spec/template/metadata/annotations, value: {alpha: alpha}}
      terraform_data.template:
        - {op: replace, path: /input, value: second}
  - apply: {name: change, expect: {kubernetes_job_v1.example: replace}}
