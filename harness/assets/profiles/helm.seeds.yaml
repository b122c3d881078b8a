# What `explore --resource` cannot guess from the schema of hashicorp/helm. docs/explore.md explains the keys.
common: {name: "@name@", namespace: "${var.namespace}", chart: ./chart}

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

attributes:
  name: {values: ["@name@", "@name@-b"]}
  namespace: {skip: a case stays in the namespace of its run}
  timeouts: &waits {skip: only says how long to wait}
  timeout: *waits
  chart: &outside {skip: would reach outside the run}
  repository: *outside
  repository_ca_file: *outside
  repository_cert_file: *outside
  repository_key_file: *outside
  repository_username: *outside
  repository_password: *outside
  keyring: *outside
  verify: *outside
  postrender: {skip: would run a program}
  version: {values: [1.0.0]}
  values: {values: [["alpha: one"], ["beta: two"]]}
  set: &set {values: [{name: alpha, value: one}, {name: beta, value: two}]}
  set_sensitive: *set
  set_wo: {values: [{name: alpha, value: one}, {name: beta, value: two}], with: {set_wo_revision: 1}}
  set_list.name: {values: [alpha, beta]}
  set.name: &names {values: [alpha, beta]}
  set_sensitive.name: *names
  set_wo.name: *names
  type: {values: [string, auto]}
