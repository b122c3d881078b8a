# verdict: pass
# says: cannot patch resource "configmaps"
description: A user can do what its rules allow and no more, until another takes its place.
user:
  rules: [{apiGroups: [""], resources: [configmaps], verbs: [get, create]}]
hcl: |
  resource "kubernetes_config_map_v1" "settings" {
    metadata {
      name      = "settings"
      namespace = var.namespace
    }
    data = { colour = "green" }
  }
steps:
  - apply
  - edit: {kubernetes_config_map_v1.settings: [{op: replace, path: /data, value: {colour: red}}]}
  - apply: {error: forbidden}
  - user:
      rules: [{apiGroups: [""], resources: [configmaps], resourceNames: [settings], verbs: ["*"]}]
  - apply: {expect: update}
