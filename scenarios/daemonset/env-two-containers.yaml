description: Two kubernetes_env resources can each set a variable in their own container.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2426]
tags: [report, field-manager]
requires: {provider: hashicorp/kubernetes, version: ">=2.15.0", kubernetes: ">=1.20"}
# Which container loses its variable is a race.
snapshot: false
hcl: |
  resource "kubernetes_env" "mode" {
    for_each    = toset(["left", "right"])
    api_version = "apps/v1"
    kind        = "DaemonSet"
    container   = each.key
    metadata {
      name      = "agent"
      namespace = var.namespace
    }
    env {
      name  = "MODE"
      value = "quiet"
    }
  }
steps:
  - create:
      object:
        apiVersion: apps/v1
        kind: DaemonSet
        metadata: {name: agent}
        spec:
          selector: {matchLabels: {role: agent}}
          template:
            metadata: {labels: {role: agent}}
            spec:
              containers:
                - {name: left, image: "example.invalid/agent:1", env: [{name: SEED, value: "1"}]}
                - {name: right, image: "example.invalid/agent:1", env: [{name: SEED, value: "1"}]}
  - apply: {name: set}
  - assert:
      name: both
      object: {apiVersion: apps/v1, kind: DaemonSet, name: agent}
      contains:
        spec:
          template:
            spec:
              containers:
                - {name: left, env: [{name: MODE, value: quiet}]}
                - {name: right, env: [{name: MODE, value: quiet}]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.15.0"
    step: set
    check: converges
    message: kubernetes_env.mode
