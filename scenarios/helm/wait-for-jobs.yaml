description: With wait_for_jobs, an install does not end before its Job has.
links: [https://github.com/hashicorp/terraform-provider-helm/issues/1483]
tags: [report, helm, job, wait]
requires: {provider: hashicorp/helm}
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: tiny
    version: 1.0.0
  chart/templates/job.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate}
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: main, image: "registry.k8s.io/e2e-test-images/busybox:1.36.1-1", command: ["true"]}]
hcl: |
  resource "helm_release" "tiny" {
    name          = "tiny"
    namespace     = var.namespace
    chart         = "./chart"
    wait_for_jobs = true
  }
steps:
  - simulate: {pods: 6s}
  - apply: {name: install}
