description: An apply that waits for a Deployment's rollout returns only when its pods are available.
tags: [controllers, deployment, wait]
# The wait block is newer than the resource.
requires: {controllers: true, version: ">=2.11.0"}
hcl: |
  resource "kubernetes_manifest" "web" {
    manifest = {
      apiVersion = "apps/v1"
      kind       = "Deployment"
      metadata   = { name = "web", namespace = var.namespace }
      spec = {
        replicas = 1
        # Longer than the harness takes to look, so an apply that does not wait is caught.
        minReadySeconds = 2
        selector        = { matchLabels = { app = "web" } }
        template = {
          metadata = { labels = { app = "web" } }
          spec = {
            terminationGracePeriodSeconds = 1
            containers = [{
              name    = "web"
              image   = "registry.k8s.io/e2e-test-images/busybox:1.36.1-1"
              command = ["sleep", "3600"]
            }]
          }
        }
      }
    }
    wait {
      rollout = true
    }
  }
steps:
  - apply: {name: create, expect: create}
  - assert:
      object: {apiVersion: apps/v1, kind: Deployment, name: web}
      has: {status: {observedGeneration: 1, availableReplicas: 1}}
