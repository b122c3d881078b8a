description: A Job can stop having a selector of its own.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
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
            name    = "app"
            image   = "registry.k8s.io/e2e-test-images/busybox:1.36.1-1"
            command = ["true"]
          }
        }
        metadata {
          labels = {
            app = "web"
          }
        }
      }
      selector {
        match_labels = {
          app = "web"
        }
      }
      manual_selector = true
    }
  }
steps:
  - apply: {name: create, skip_checks: [converges]}
  - configure:
      hcl: |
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
                  name    = "app"
                  image   = "registry.k8s.io/e2e-test-images/busybox:1.36.1-1"
                  command = ["true"]
                }
              }
              metadata {}
            }
          }
        }
  - apply: {name: change, expect: [update, replace]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: change
    check: succeeds
    message: not auto-generated
