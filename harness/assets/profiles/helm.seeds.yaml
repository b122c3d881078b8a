# What `explore --resource` cannot guess from the schema of hashicorp/helm. docs/explore.md explains the keys.
common: {name: "@name@", namespace: "${var.namespace}", chart: ./chart}
short_wait: {timeout: 2}

# The last release of the major version before, and the oldest that conda-forge has.
upgrade_from: [2.17.0, 2.8.0]

types:
  release: {waits: {wait: true, values: ["pods: true"]}}

files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: tiny
    version: 1.0.0
  chart/values.yaml: |
    alpha: unset
  chart/templates/configmap.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: {{ .Release.Name }}
    data:
      values: {{ toJson .Values | quote }}
      chart: {{ .Chart.Version | quote }}
  chart/templates/deployment.yaml: |
    {{- if .Values.pods }}
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: {{ .Release.Name }}
    spec:
      selector: {matchLabels: {app: {{ .Release.Name }} }}
      template:
        metadata: {labels: {app: {{ .Release.Name }} }}
        spec: {containers: [{name: app, image: "example.invalid/app:1"}]}
    {{- end }}
new_files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: tiny
    version: 1.1.0

attributes:
  name: {values: ["@name@", "@name@-b"]}
  namespace: {skip: a case stays in the namespace of its run}
  timeouts: &waits {skip: only says how long to wait}
  timeout: *waits
  chart: &outside {skip: would reach outside the run}
  repository: *outside
  verify: {skip: needs a signed chart}
  postrender: {skip: would run a program}
  # The chart's own, in two spellings, and another.
  version: {values: [1.0.0, v1.0.0, 2.0.0]}
  values: {values: [["alpha: one"], ["beta: two"]]}
  set: &set {values: [{name: alpha, value: one}, {name: beta, value: two}]}
  set_sensitive: *set
  set_wo: {values: [{name: alpha, value: one}, {name: beta, value: two}], with: {set_wo_revision: 1}}
  set_list.name: {values: [alpha, beta]}
  set.name: &names {values: [alpha, beta]}
  set_sensitive.name: *names
  set_wo.name: *names
  type: {values: [string, auto]}
