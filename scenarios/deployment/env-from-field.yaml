description: A kubernetes_env can take its value from a field of the pod.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.15.0"}
hcl: |
  resource "kubernetes_env" "web" {
    api_version = "apps/v1"
    kind        = "Deployment"
    container   = "main"
    metadata {
      name      = "web"
      namespace = var.namespace
    }
    env {
      name = "OWN"
      value_from {
        field_ref { field_path = "metadata.name" }
      }
    }
  }
steps:
  - create:
      object:
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          replicas: 0
          selector: {matchLabels: {role: web}}
          template:
            metadata: {labels: {role: web}}
            spec:
              containers: [{name: main, image: "registry.k8s.io/pause:3.10"}]
  - apply: {name: set}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.15.0"
    step: set
    check: succeeds
    message: "fieldRef.fieldPath: Required value"
