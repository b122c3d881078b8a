description: A chart with a Deployment is installed, upgraded and removed.
requires: {provider: hashicorp/helm}
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: worker
    version: 1.0.0
  chart/templates/worker.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: "{{ .Release.Name }}"}
    spec:
      selector: {matchLabels: {role: "{{ .Release.Name }}"}}
      template:
        metadata: {labels: {role: "{{ .Release.Name }}"}}
        spec:
          containers: [{name: main, image: "{{ .Values.image }}"}]
hcl: |
  resource "helm_release" "worker" {
    name      = "worker"
    namespace = var.namespace
    chart     = "./chart"
    values    = ["image: example.invalid/worker:1"]
    wait      = false
  }
steps:
  - apply
  - edit:
      helm_release.worker: [{op: replace, path: /values/0, value: "image: example.invalid/worker:2"}]
  - apply
