# verdict: pass
description: A random value is made anew, and the engine replaces what is triggered by it.
providers: {hashicorp/random: 3.9.0}
hcl: |
  resource "random_id" "round" {
    byte_length = 4
    keepers     = { round = "1" }
  }
  resource "kubernetes_config_map_v1" "a" {
    metadata {
      name      = "a"
      namespace = var.namespace
    }
    lifecycle { replace_triggered_by = [random_id.round] }
  }
steps:
  - apply
  - edit: {random_id.round: [{op: replace, path: /keepers/round, value: "2"}]}
  - apply
