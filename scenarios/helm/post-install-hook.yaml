description: With the default wait, a post-install hook runs once the pods are ready.
links: [https://github.com/hashicorp/terraform-provider-helm/issues/683]
tags: [report, helm, wait]
requires: {provider: hashicorp/helm}
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: tiny
    version: 1.0.0
  chart/templates/deployment.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: tiny}
    spec:
      selector: {matchLabels: {role: tiny}}
      template:
        metadata: {labels: {role: tiny}, annotations: {colour: "{{ .Values.colour }}"}}
        spec: {containers: [{name: main, image: "registry.k8s.io/pause:3.10"}]}
  chart/templates/job.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate, annotations: {helm.sh/hook: post-install}}
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: main, image: "registry.k8s.io/e2e-test-images/busybox:1.36.1-1", command: ["true"]}]
hcl: |
  resource "helm_release" "tiny" {
    name      = "tiny"
    namespace = var.namespace
    chart     = "./chart"
  }
steps:
  - apply: {name: install}
  - assert: {object: {apiVersion: batch/v1, kind: Job, name: migrate}, has: {status: {succeeded: 1}}}
