description: A Job can stop having a selector of its own.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_job_v1" "example" {
    metadata {
      name = "example"
      namespace = var.namespace
    }
    wait_for_completion = false
    spec {
      template {
        spec {
          restart_policy = "Never"
          container {
            name = "app"
            image = "example.invalid/app:1"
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
          wait_for_completion = false
          spec {
            template {
              spec {
                restart_policy = "Never"
                container {
                  name = "app"
                  image = "example.invalid/app:1"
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
