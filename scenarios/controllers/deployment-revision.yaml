description: A Deployment whose rollout is waited for can change its pods, although that raises its revision annotation.
tags: [controllers, deployment, wait]
requires: {controllers: true, version: ">=2.11.0"}
files:
  web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: "${namespace}"}
    spec:
      replicas: 1
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - {name: web, image: "registry.k8s.io/e2e-test-images/busybox:1.36.1-1", command: [sleep, "${seconds}"]}
  seconds: "3600"
hcl: |
  resource "kubernetes_manifest" "web" {
    manifest = yamldecode(templatefile("web.yaml", { namespace = var.namespace, seconds = file("seconds") }))
    wait {
      rollout = true
    }
  }
steps:
  - apply: {name: create}
  - configure:
      files: {seconds: "7200"}
  - apply: {name: roll, expect: update}
  - assert:
      object: {apiVersion: apps/v1, kind: Deployment, name: web}
      has: {status: {observedGeneration: 2, updatedReplicas: 1, availableReplicas: 1}}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.22.0"
    step: roll
    check: succeeds
    message: .object.metadata.annotations["deployment.kubernetes.io/revision"]
