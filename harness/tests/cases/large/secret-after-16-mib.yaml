# verdict: fail 2 expectation
# says: db://u:<secret>@db
description: After 19 ConfigMaps of 900 KB, a Secret that a chart makes is quoted by a failure.
requires: {provider: hashicorp/helm}
skip_checks: [converges, destroys]
files:
  bulk/Chart.yaml: "{apiVersion: v2, name: bulk, version: 1.0.0}"
  bulk/templates/c.yaml: |
    {{ range until 19 }}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: c{{ . }} }, data: {a: {{ repeat 900000 "x" }} }}
    {{ end }}
  app/Chart.yaml: "{apiVersion: v2, name: app, version: 1.0.0}"
  app/templates/s.yaml: |
    {apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {pw: LEAK50-chart}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: url}, data: {url: "db://u:LEAK50-chart@db"}}
hcl: |
  resource "helm_release" "bulk" {
    name      = "bulk"
    namespace = var.namespace
    chart     = "./bulk"
    wait      = false
  }
  resource "helm_release" "app" {
    name       = "app"
    namespace  = var.namespace
    chart      = "./app"
    depends_on = [helm_release.bulk]
  }
steps:
  - apply
  - assert: {object: {apiVersion: v1, kind: ConfigMap, name: url}, has: {data: {url: other}}}
